"""The spans that the layout gives, whatever the detector proposes."""

import pytest

from entcoref import Document
from entcoref.cues.cast import Cast
from entcoref.cues.tokens import Tokeniser
from entcoref.inference.known import with_known
from entcoref.representation.annotation import joined
from entcoref.representation.mentions import UNKNOWN
from entcoref.text.segmenter import Placer, laid_out


@pytest.mark.parametrize(
    ("language", "mark", "is_left_open"),
    [("de", ".", True), ("de", ":", False), ("en", ".", False)],
)
def test_the_style_says_whether_a_german_label_has_its_stop(language, mark, is_left_open):
    text = f"KARL{mark} Komm doch her zu mir.\nLOTTE{mark} Nein, ich will nicht.\n" * 3
    document, *layout = laid_out(Document(text, language=language))
    placer, tokeniser, tokens = Placer(*layout), Tokeniser(), []
    for each in document.sentences:
        words = document.words[each.first : each.stop]
        tokens += tokeniser.read(words, each.new_paragraph, None, *placer.take(words))
    spans = with_known(joined([]), tokens, Cast(), language)
    assert [tokens[at].text for at in spans.first] == ["KARL", "LOTTE"] * 3
    assert spans.last.tolist() == ([UNKNOWN] * 6 if is_left_open else spans.first.tolist())
