import pytest

from entcoref.document import Document, Entity, Sentence, Syntax, Word


@pytest.fixture
def annotated():
    """Make a document from words between spaces, `|` between sentences and `~` for no space.

    `*2:nsubj` is an empty word that depends on word 2. A mention is the index of its only word, or
    `(first, last, head)`. An entity is a list of mentions, or a dict from mentions to scores.
    """

    def build(written, *entities, id="story"):
        text, words, sentences = "", [], []
        for sentence in written.split("|"):
            first = len(words)
            for token in sentence.split():
                if token[0] == "*":
                    parent, _, relation = token[1:].partition(":")
                    syntax = Syntax(deps=((int(parent), relation),) if parent else ())
                    words.append(Word("_", len(text), len(text), True, syntax))
                    continue
                for piece in token.split("~"):
                    words.append(Word(piece, len(text), len(text) + len(piece)))
                    text += piece
                text += " "
            sentences.append(Sentence(first, len(words)))
        document = Document(text, id, tuple(words), tuple(sentences))

        def mention(where, entity):
            first, last, head = (where,) * 3 if isinstance(where, int) else where
            score = entity[where] if isinstance(entity, dict) else None
            return document.mention(range(first, last + 1), head, score=score)

        return document.with_entities(
            Entity(n, tuple(mention(where, entity) for where in entity))
            for n, entity in enumerate(entities)
        )

    return build
