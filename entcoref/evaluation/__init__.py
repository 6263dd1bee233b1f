"""Metrics, the scorer, errors against a key, and challenge sets."""
