"""An encoder, a detector and an architecture put together, with their config and their files."""
