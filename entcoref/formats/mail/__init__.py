"""Mail: a message is a document, whose text is its main headers and its plain-text body."""
