"""Raw text: its words and sentences, its names and pronouns, and rewriting it."""
