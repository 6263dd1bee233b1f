"""CoNLL-U with the coreference annotation of CorefUD."""
