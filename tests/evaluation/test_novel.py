"""The probe that scores a whole novel."""

import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

from entcoref import Entity, Mention, Quotation
from entcoref.errors import FormatError
from entcoref.evaluation.probes import probe

TEXT = 'Nora met Mr. Holt. "I told you of her," said Holt. Mrs. Holt and Pim left.'


def span(word, last=False):
    start = TEXT.rindex(word) if last else TEXT.index(word)
    return [start, start + len(word)]


@pytest.fixture
def key(tmp_path):
    people = [("Nora", ["Nora"], "major"), ("Owen", ["Mr. Holt", "Holt"], "major")]
    people.append(("Pim", ["Pim"], "minor"))
    values = {
        "characters": [{"name": n, "aliases": a, "rank": r} for n, a, r in people],
        "quotations": [{"spans": [span("I told you of her,")], "speaker": "Owen"}],
        "mentions": [[*span("you"), ["Nora"]], [*span("her"), ["Nora"]]],
    }
    (tmp_path / "novel.txt").write_text(TEXT)
    (tmp_path / "novel.json").write_text(json.dumps(values))
    return tmp_path / "novel.json"


def test_a_word_is_right_in_the_chain_that_holds_its_characters_names(key):
    chains = [["Nora", "you"], ["Mr. Holt", "I", "her"], ["Holt. Mrs"]]
    entities = tuple(
        Entity(id, tuple(Mention(*span(word), word) for word in words))
        for id, words in enumerate(chains)
    )
    said = Quotation(*span('"I told you of her,"'), "", entities[1])
    resolver = SimpleNamespace(
        pipe=lambda texts: [replace(each, entities=entities, quotations=(said,)) for each in texts]
    )
    report = probe("novel", key, resolver)
    shares = {name: figure.value for name, figure in report.figures.items()}
    assert shares == pytest.approx(
        {"names": 2 / 3, "I": 1, "you": 1, "he/she": 0, "mean": 2 / 3, "speaker": 1}
    )
    assert report.questions == 7


def test_what_is_no_key_is_refused(key):
    with pytest.raises(FormatError, match="name the novel's key"):
        probe("novel", key.with_suffix(".txt"), None)
    key.write_text("{}")
    with pytest.raises(FormatError, match="is no novel's key"):
        probe("novel", key, None)
