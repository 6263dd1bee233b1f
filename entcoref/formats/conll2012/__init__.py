"""The column format of the CoNLL-2012 shared task."""
