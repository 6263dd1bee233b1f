"""The transformer that reads subwords, and the loading of its weights."""
