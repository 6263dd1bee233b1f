"""Metrics, the scorer, challenge sets and the comparison of architectures."""
