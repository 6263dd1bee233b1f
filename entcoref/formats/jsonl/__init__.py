"""Our own JSON Lines: one document a line, with mentions as offsets into its text."""

FORMAT_VERSION = 1
