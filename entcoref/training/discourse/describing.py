"""Running a model's encoder and detector over a text once, for all rounds of fitting."""

from dataclasses import replace

from entcoref.document import Document
from entcoref.inference.engine import Engine
from entcoref.inference.language import LanguageCheck
from entcoref.inference.reading import Reading
from entcoref.training.discourse.lessons import Described


def describe(engine: Engine, document: Document) -> list[Described]:
    """The model's own mentions, window by window. The document's annotation is not looked at."""
    bare = replace(document, entities=(), quotations=())
    reading = Reading(engine, bare, False, False, LanguageCheck(engine.model.config.language))
    follower, conventions, described = reading.follower, reading.conventions, []
    assert follower, "the model must have `decoding.discourse`"
    while window := reading.next_window():
        window = conventions.with_language(window)
        follower.turn_to(window)
        (encoded,) = engine.encoder.encode([window], [conventions.style_index(window)], 1)
        (found,) = engine.describe([(encoded, reading.propose(encoded))])
        assert found
        tokens = follower.context.waiting[: len(window.starts)]
        del follower.context.waiting[: len(tokens)]
        described.append(Described(tokens, found, window.first_word, follower.language))
    return described
