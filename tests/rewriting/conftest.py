import re
from dataclasses import replace

import pytest

from entcoref import Document, Entity, Mention

FLAGS = {
    "n": {"kind": "name"},
    "c": {"kind": "nominal"},
    "s": {"number": "singular"},
    "p": {"number": "plural"},
    "w": {"score": 0.3},
    "m": {"score": 0.7},
}


def _annotated(marked, language="en", types=(), members=()):
    """Read `{text}1`: a mention of entity 1. Letters from FLAGS may follow the digit."""
    text, opened, found = "", [], {}
    for part in re.split(r"(\{|\}\d[ncspwm]*)", marked):
        if part == "{":
            opened.append(len(text))
        elif part.startswith("}"):
            start = opened.pop()
            fields = {key: value for flag in part[2:] for key, value in FLAGS[flag].items()}
            mention = Mention(start, len(text), text[start:], **fields)
            found.setdefault(int(part[1]), []).append(mention)
        else:
            text += part
    made = {id: Entity(id, tuple(each), dict(types).get(id)) for id, each in found.items()}
    for id, parts in dict(members).items():
        made[id] = replace(made[id], members=tuple(made[each] for each in parts))
    return Document(text, language=language).with_entities(made.values())


@pytest.fixture(scope="session")
def annotated():
    return _annotated
