"""Saying a text again, with names in place of its pronouns."""
