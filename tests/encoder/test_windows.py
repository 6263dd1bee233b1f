import json
from dataclasses import asdict

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref.encoder.config import EncoderConfig
from entcoref.encoder.subwords import Subwords, key_of
from entcoref.encoder.windows import Backlog, Rows, Windower, pack, windows_of

SUBWORDS = Subwords.hashed(4096)
seeded = settings(derandomize=True, deadline=None, max_examples=60)

words = st.sampled_from(["a", "Ada", ".", "antidisestablishmentarianism", "x" * 500])
speakers = st.sampled_from([None, None, "Ada", "Charles_Babbage", "y" * 200 + " z" * 20])
texts = st.lists(st.tuples(st.lists(words, max_size=30), speakers), max_size=12)
configs = st.sampled_from([0, 8, 32]).map(lambda size: EncoderConfig(window=64, context=size))


def cut(text, config):
    windower = Windower(SUBWORDS, config)
    return [window for line in text for window in windower.add(*line)] + windower.flush()


def spelt(*words):
    return [each for word in words for each in SUBWORDS.spell(word).ids]


@seeded
@given(texts, configs)
def test_every_word_is_in_one_window_with_its_sentence_and_speaker(text, config):
    found = []
    for window in cut(text, config):
        rows = Rows(*window.table)
        assert window.length <= config.window
        assert (rows.ids[0], rows.ids[-1]) == (SUBWORDS.opening, SUBWORDS.closing)
        assert np.flatnonzero(rows.key).tolist() == window.starts.tolist() != []
        assert window.first_word == len(found)
        for at in window.starts:
            assert rows.word[at] == len(found)
            ids = rows.ids[at : at + rows.last[at] + 1].tolist()
            found.append((ids, rows.sentence[at], rows.speaker[at]))
    assert found == [
        (spelt(word), number, key_of(speaker) if speaker else 0)
        for number, (line, speaker) in enumerate(text)
        for word in line
    ]


@seeded
@given(texts, configs)
def test_only_a_sentence_that_fits_no_window_is_cut(text, config):
    held = [set(Rows(*each.table).sentence[each.starts]) for each in cut(text, config)]
    for number, (line, _) in enumerate(text):
        longest_label = 9
        if line and len(spelt(*line)) + longest_label <= config.window - 2 - config.context:
            assert sum(number in sentences for sentences in held) == 1


@seeded
@given(st.lists(st.lists(words, max_size=30), max_size=12), configs)
def test_a_window_opens_with_the_subwords_before_it(lines, config):
    everything = spelt(*(word for line in lines for word in line))
    done = 0
    for window in cut([(line, None) for line in lines], config):
        ids, context = Rows(*window.table).ids[1:-1].tolist(), window.starts[0] - 1
        assert context >= min(done, config.context)
        assert ids == everything[done - context : done - context + len(ids)]
        done += len(ids) - context


@seeded
@given(texts, configs)
def test_a_backlog_that_went_through_json_gives_the_same_windows(text, config):
    windower, windows = Windower(SUBWORDS, config), []
    for line in text:
        windows += windower.add(*line)
        saved = json.loads(json.dumps(asdict(windower.backlog)))
        assert len(saved["context"]) + sum(len(each[0]) for each in saved["lines"]) < 128
        windower = Windower(SUBWORDS, config, Backlog(**saved))
    found = [each.table.tolist() for each in windows + windower.flush()]
    assert found == [each.table.tolist() for each in cut(text, config)]


def test_each_turn_opens_with_its_speakers_name():
    text = [(["Hi"], "Ada_King"), (["Well"], "Ada_King"), (["Yes"], "Tom"), (["End"], None)]
    (window,) = cut(text, EncoderConfig())
    expected = spelt("Ada", "King", ":", "Hi", "Well", "Tom", ":", "Yes", "End")
    assert Rows(*window.table).ids[1:-1].tolist() == expected


def test_the_encoder_never_sees_an_empty_node(bracketed):
    (window,) = windows_of(bracketed("[ada Ø ] Smiled ."), SUBWORDS, EncoderConfig())
    assert Rows(*window.table).ids[1:-1].tolist() == spelt("Smiled", ".")


@seeded
@given(st.lists(st.integers(1, 64), max_size=30))
def test_packed_windows_neither_overlap_nor_overflow(lengths):
    used = []
    places = pack(lengths, 64, used)
    taken = np.zeros((len(used), 64), int)
    for (row, offset), length in zip(places, lengths, strict=True):
        taken[row, offset : offset + length] += 1
    assert taken.sum() == sum(lengths)
    assert taken.max(initial=1) == 1
    assert sum(fill <= 32 for fill in used) <= 1  # two half-empty rows would have been one
