"""Raw text to words and sentences."""
