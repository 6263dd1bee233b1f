"""Our own JSON Lines: one document a line, with mentions as offsets into its text."""

FORMAT_VERSION = 2  # it added quotations, and an entity's aliases and members
# A record's own field with one of these names is written as `input_NAME`.
KEYS = ("id", "text", "entities", "quotations", "language", "genre", "sentences", "format_version")
