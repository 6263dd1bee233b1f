"""A model for several languages gives each text the annotation style of its own."""

from dataclasses import replace

import pytest

from entcoref import Document, Resolver
from entcoref.errors import StreamError
from entcoref.inference.engine import Engine
from entcoref.streaming.events import QuotationEvent
from entcoref.training.config import read_config
from entcoref.training.setup import first_model

ENGLISH = "Ada showed her notes to Charles. He read them twice, and she thanked him. "
DUTCH = "Ada gaf haar brief aan Charles. Hij las het niet, maar zij bedankte hem. "


@pytest.fixture(scope="module")
def resolver(tiny_resolver):
    model = tiny_resolver._engine.model
    languages = {"en": "en_tales", "nl": "en_plain"}
    config = replace(model.config, language=None, style="neutral", languages=languages)
    return Resolver(Engine(replace(model, config=config), "f32"))


def test_each_text_of_a_batch_gets_its_language_and_its_style(resolver, answers, assert_same):
    found = list(resolver.pipe([ENGLISH, DUTCH, Document(ENGLISH, language="nl")]))
    assert [each.language for each in found] == ["en", "nl", "nl"]
    styles = (ENGLISH, "en_tales"), (DUTCH, "en_plain"), (ENGLISH, "en_plain")
    assert_same(found, [resolver(text, style=style) for text, style in styles])
    assert answers(found[0]) != answers(found[2])


def test_a_resumed_stream_remembers_the_language(resolver):
    def events(style):
        live = resolver.stream(style=style)
        first = live.feed(ENGLISH) + live.flush()
        live = resolver.stream(resume=live.dumps())
        return first + live.feed("Ada. Charles.") + live.close()

    assert events(None) == events("en_tales") != events("neutral")
    with pytest.raises(StreamError, match="its language's style"):
        resolver.stream(resume=resolver.stream().dumps(), style="en_tales")


def test_training_on_several_languages_notes_the_first_style_of_each(config_file):
    corpora = ["fr_one", "fr_two", "no_one"], ["fr", "fr", "nb"]
    config = read_config(config_file)
    assert first_model(config, ["en_tales"], ["en"]).config.languages == {}
    free = replace(config, data=replace(config.data, language=None, style=None))
    assert first_model(free, *corpora).config.languages == {"fr": "fr_one", "no": "no_one"}


@pytest.mark.slow
def test_speakers_are_followed_only_in_windows_whose_language_has_cues(resolver):
    model = resolver._engine.model
    config = replace(model.config, decoding=replace(model.config.decoding, discourse=True))
    guided = Resolver(Engine(replace(model, config=config), "f32"))
    english = '"I have the notes of it," said Ada to him, and she was in the room.\n\n' * 8
    text = english + '"Non sono per il mare," disse Ada, che era nel porto con gli altri.\n\n' * 12
    whole = [(each.start, each.end) for each in guided(text).quotations]
    assert 8 <= len(whole) < 16
    live = guided.stream()
    events = [e for at in range(0, len(text), 50) for e in live.feed(text[at : at + 50])]
    quoted = [e for e in events + live.close() if isinstance(e, QuotationEvent)]
    assert [(each.start, each.end) for each in quoted] == whole
