"""Which words are someone else's, and so must stay as they were said."""

from entcoref.document import Document


def quoted_words(document: Document) -> set[int]:
    """The words between double quotation marks. A quotation ends with its paragraph at latest."""
    paragraphs = {sentence.first for sentence in document.sentences if sentence.new_paragraph}
    quoted, inside = set(), False
    for index, word in enumerate(document.words):
        inside = inside and index not in paragraphs
        if word.text in ('"', "“", "”"):
            inside = word.text == "“" or (word.text == '"' and not inside)
        elif inside:
            quoted.add(index)
    return quoted
