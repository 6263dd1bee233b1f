"""The challenge sets, and questions with their rewritings."""

import json
from collections import defaultdict
from typing import Any

from entcoref.corpora.building.published import Converter, Files, Published, chosen, json_lines
from entcoref.errors import CorpusError

FEWEST_QUESTIONS = 4  # in a conversation that is kept
# Each file's language, and how the name of its rows' source begins.
_WINOGRAD = {
    "en_dpr": "en\twsc_naive",
    "en_wsc273": "en\toriginal\t",
    "fr_wsc": "fr\toriginal\t",
}


def copies(folder: str, *names: str, renamed: dict[str, str] | None = None) -> Converter:
    """Copies files as they are. `renamed` gives our name for a file, by its own."""

    def convert(source: Published) -> Files:
        for name in names:
            ours = (renamed or {}).get(name, name)
            yield f"challenges/{folder}/{ours}", source.content(source.one(name))

    return convert


def winograd(source: Published) -> Files:
    path = source.one("dataset.tsv")
    rows = source.lines(path)
    for name, start in _WINOGRAD.items():
        if not (own := [row for row in rows if row.startswith(start)]):
            raise CorpusError(f"{source.name(path)}: has no rows for {name}")
        yield f"challenges/winograd/{name}.tsv", "".join(own)


def canard(source: Published) -> Files:
    """Both our splits are cut from CANARD's dev file, which has a record for each question."""
    questions = defaultdict(list)
    for record in json.loads(source.content(source.one("dev.json"))):
        questions[record["QuAC_dialog_id"]].append(record)
    splits: dict[str, list[dict[str, Any]]] = {"train": [], "dev": []}
    for id, own in questions.items():
        if len(own) >= FEWEST_QUESTIONS:
            split = "dev" if id.endswith(tuple(chosen("canard")["dev"])) else "train"
            splits[split].append({"id": id, "turns": _turns(own)})
    for split, conversations in splits.items():
        yield f"conversations/canard-{split}.jsonl", json_lines(conversations)


def _turns(questions: list[dict[str, Any]]) -> list[dict[str, str]]:
    """A question's history is a title, a section's name, and each question and answer so far."""
    turns = []
    for each in questions:
        title, section, *earlier = each["History"]
        before = earlier[-1] if earlier else f"{title}: {section}."
        turns.append({"speaker": "assistant", "text": before})
        turns.append({"speaker": "user", "text": each["Question"], "rewrite": each["Rewrite"]})
    return turns
