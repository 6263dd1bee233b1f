"""Fitting the discourse's weights, over a model that stays as it is. Start at rounds.py."""
