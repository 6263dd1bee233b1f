"""The ways to find mentions. Any of them works with any architecture."""
