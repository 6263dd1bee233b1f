"""Bringing a stream's saved state from an older format version to today's."""

from itertools import groupby
from typing import Any

from entcoref.streaming.records import Arrays, with_discourse
from entcoref.text.layout.context import Context, Frame
from entcoref.text.layout.lines import Line
from entcoref.text.layout.passages import NARRATOR, Label, Passage

_ADDED_IN_2: dict[str, Any] = {
    "bookmark": None,
    "discourse": None,
    "follows": False,
    "cast": None,
    "table": [],
    "withholding": {},
    "language": None,
}
_TEXT, _START, _END, _OPENS_PARAGRAPH, _LABEL = 0, 1, 2, 4, 6  # columns of version 2's tokens


def migrated_state(arrays: Arrays, record: dict[str, Any]) -> tuple[Arrays, dict[str, Any]]:
    version = record["format_version"]
    if version < 3:
        record = _with_layout(_ADDED_IN_2 | record)
    return with_discourse(arrays, record) if version < 4 else (arrays, record)


def _with_layout(record: dict[str, Any]) -> dict[str, Any]:
    """Before version 3 the only layout was `Name:`, and a word knew only whether it was in one.

    The text that had not been split is given to the layout to read again.
    """
    old, discourse = record["segmenter"], record["discourse"]
    at = old["offset"]
    ends_line = old["new_paragraph"] or old.get("new_line", False)
    context = Context(Line(at, at, at, "", last=ends_line), blank=old["new_paragraph"])
    context.frame = Frame(length=at)
    if discourse:
        labels = {_key(label): entity for label, entity in discourse["labels"].items()}
        in_turn = discourse.pop("in_transcript")
        speakers = [*labels][-2:] if in_turn else []
        discourse |= {"labels": labels, "author": [NARRATOR, *speakers][-1], "took_turn": in_turn}
        speakers += _label_tokens(discourse["waiting"])
        if speakers:
            context.shown = Passage(at, speakers[-1], None, "turn")
            context.frame = Frame(context.shown, Passage(), length=1)
            context.shape, context.heads = "name:", [("name:", each) for each in speakers]
    segmenter = {
        "layout": {"context": context.to_json(), "text": old["text"]},
        "splitter": old | {"text": ""},
        "text": "",
        "passages": [],
        "labels": [],
    }
    return record | {"segmenter": segmenter, "conversation": None}


def _label_tokens(tokens: list[list[Any]]) -> list[str]:
    """Give the waiting words their labels and passages. Gives the labels' people."""
    people, opener = [], 0
    for is_label, group in groupby(range(len(tokens)), lambda at: tokens[at][_LABEL]):
        run, label = list(group), None
        opener = max([opener, *(at for at in run if tokens[at][_OPENS_PARAGRAPH])])
        if is_label:
            name = " ".join(tokens[at][_TEXT] for at in run)
            people.append(_key(name.lower()))
            label = Label(tokens[run[0]][_START], tokens[run[-1]][_END], people[-1], name)
            tokens[opener].append(Passage(label.start, people[-1], None, "turn"))
        for at in run:
            tokens[at][_LABEL] = label
    return people


def _key(label: str) -> str:
    """A label's words were joined by spaces. A given speaker's name stays as it was."""
    return label.replace(" - ", "-") if label.islower() else label
