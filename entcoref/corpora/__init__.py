"""Annotated corpora as `datasets.DatasetDict`s, with a row for each document."""

from entcoref.corpora.loading import find_corpora, load_corpus
from entcoref.corpora.rows import features, to_document, to_row

__all__ = ["features", "find_corpora", "load_corpus", "to_document", "to_row"]
