"""A classifier on hand-built features of a parse."""
