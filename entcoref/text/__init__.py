"""Raw text to passages, sentences and words, and each language's word lists."""
