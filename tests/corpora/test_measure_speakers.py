import runpy
from dataclasses import replace
from pathlib import Path

from entcoref import Quotation

SCRIPTS = Path(__file__).parents[2] / "scripts"
TALK = "[a Ada ] met [t Tom ] .\n“ [a I ] ”\n“ [t I ] ”\n“ No ”\n“ Oh ”"


def test_a_speaker_is_right_if_their_chain_is_paired_with_the_gold_one(bracketed, monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    outcomes = runpy.run_path(str(SCRIPTS / "measure_speakers.py"))["outcomes"]

    def spoken(document, *speakers):
        places = [(document.words[s.first], document.words[s.stop - 1]) for s in document.sentences]
        quotations = [
            Quotation(first.start, last.end, document.text[first.start : last.end], speaker)
            for (first, last), speaker in zip(places[1:], speakers, strict=False)
        ]
        return replace(document, quotations=tuple(quotations))

    key = bracketed(TALK)
    ada, tom = key.entities
    response = key.with_entities([replace(ada, id=5), replace(tom, id=0)])
    found = spoken(response, response.entities[0], response.entities[0])
    assert list(outcomes(spoken(key, ada, tom, ada, None), found)) == [
        (True, True),
        (True, False),
        (False, False),
    ]
