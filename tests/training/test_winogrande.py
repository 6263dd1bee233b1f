import json

import pytest

from entcoref.errors import EntcorefError
from entcoref.training.config import CorpusConfig, DataConfig
from entcoref.training.sources import open_sources
from entcoref.training.winogrande import read_winogrande

PAID = "Mary paid Alice because _ had won.", "Mary", "Alice", "2"


def saved(path, *rows, **how):
    keys = "sentence", "option1", "option2", "answer"
    lines = (json.dumps(dict(zip(keys, row, strict=True))) + "\n" for row in rows)
    path.write_text("".join(lines), **how)
    return path


@pytest.mark.parametrize(
    ("row", "chains"),
    [
        (PAID, [["Mary"], ["Alice", "she"]]),
        (("Adam beat Carl. _ 's arm was long.", "Adam", "Carl", "1"), [["Adam", "His"], ["Carl"]]),
        (
            ("The jar fell on a rug but the _ was soft.", "rug", "jar", "1"),
            [["The jar"], ["a rug", "it"]],
        ),
    ],
)
def test_a_pronoun_fills_the_blank(tmp_path, row, chains):
    (document,) = read_winogrande(saved(tmp_path / "rows.jsonl", row))
    assert [[mention.text for mention in each.mentions] for each in document.entities] == chains


@pytest.mark.parametrize(
    "row",
    [
        ("Mary paid Adam because _ had won.", "Mary", "Adam", "2"),  # gender would decide
        ("Mary paid Alice her due as _ had won.", "Mary", "Alice", "2"),  # *her* is unmarked
        ("Mary paid Alice because _ horse won.", "Mary", "Alice", "2"),
        ("The jar hit the rug but the _ side was soft.", "rug", "jar", "1"),
    ],
)
def test_a_sentence_that_no_pronoun_fits_is_left_out(tmp_path, row):
    assert len(read_winogrande(saved(tmp_path / "rows.jsonl", row, PAID))) == 1


def test_a_byte_order_mark_and_crlf_change_nothing(tmp_path):
    windows = saved(tmp_path / "a.jsonl", PAID, encoding="utf-8-sig", newline="\r\n")
    assert read_winogrande(windows) == read_winogrande(saved(tmp_path / "b.jsonl", PAID))


def test_a_row_without_an_answer_is_named(tmp_path):
    with pytest.raises(EntcorefError, match=r'rows\.jsonl:2: "answer" should be 1 or 2'):
        read_winogrande(saved(tmp_path / "rows.jsonl", PAID, (*PAID[:3], "")))


def test_it_is_a_partial_corpus_with_counterfactuals(tmp_path, corpus_folder):
    config = DataConfig(
        corpora=("en_tales",),
        corpus={"winogrande": CorpusConfig(counterfactuals=1)},
        winogrande=str(saved(tmp_path / "rows.jsonl", PAID)),
    )
    _, schemas, pairs = open_sources(config, str(corpus_folder))
    assert (schemas.name, schemas.count, schemas.config.partial) == ("winogrande", 1, True)
    assert pairs.paired
