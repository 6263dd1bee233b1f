"""The ways to decide which mentions belong together. base.py is what they all meet."""
