"""CSV and TSV: read as a document a row, and written as a mention a row."""
