import runpy
from dataclasses import replace
from pathlib import Path

from entcoref.document import Quotation
from entcoref.evaluation.length import main_characters, pieces, stretch

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "long_texts.py"))
fates = SCRIPT["fates"]

STORY = """
    [ada Ada ] met [tom Tom ] .
    [ada She ] left .
    [sister [tom Tom ] 's sister* ] called [other Ada ] .
    Tom saw [ada Ada ] .
    End .
"""


def heads(document):
    return [[document.words[m.head].text for m in each.mentions] for each in document.entities]


def test_pieces_are_whole_sentences_with_their_own_offsets(bracketed):
    found = list(pieces(bracketed(STORY), 6))
    assert [each.text for each in found] == [
        "Ada met Tom . She left .",
        "Tom 's sister called Ada .",
        "Tom saw Ada . End .",
    ]
    assert list(map(heads, found)) == [
        [["Ada", "She"], ["Tom"]],
        [["sister"], ["Tom"], ["Ada"]],
        [["Ada"]],
    ]
    assert [m.text for m in found[1].entities[0].mentions] == ["Tom 's sister"]
    assert len({each.id for each in found}) == 3


def test_a_stretch_keeps_the_quotations_that_lie_in_it(bracketed):
    story = bracketed(
        """
        [ada Ada ] met [tom Tom ] .
        " Wait , " [ada she ] said .
        " No .
        Never . "
        """
    )
    ada, tom = story.entities
    spoken = ('" Wait , "', ada, tom), ('" No . Never . "', tom, ada)
    quotations = [
        Quotation(at := story.text.index(text), at + len(text), text, *people)
        for text, *people in spoken
    ]
    story = replace(story, quotations=quotations)
    assert stretch(story, 0, 4).quotations == story.quotations
    piece = stretch(story, 1, 3)
    (kept,) = piece.quotations
    assert piece.text[kept.start : kept.end] == kept.text == '" Wait , "'
    assert kept.speaker is piece.entities[0] and kept.addressee is None


def test_the_main_characters_are_the_most_mentioned(bracketed):
    assert heads(main_characters(bracketed(STORY), 2)) == [["Ada", "She", "Ada"], ["Tom", "Tom"]]


def test_a_mention_is_kept_split_off_or_joined_to_another(bracketed):
    key = bracketed("[a A ] [a B ] [a C ] [a D ] [b E ] [b F ]")
    response = bracketed("[x A ] [x B ] [y C ] [z D ] [z E ] [z F ]")
    assert list(fates(key, response)) == [
        *[(1, "kept"), (2, "kept"), (3, "split"), (4, "joined")],
        *[(1, "kept"), (2, "kept")],
    ]
