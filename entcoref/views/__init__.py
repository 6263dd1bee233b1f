"""Showing a document to a person: on a terminal, or as a page."""
