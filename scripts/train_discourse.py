"""Fit the weights with which every model follows speakers and people.

python scripts/train_discourse.py --data data --out discourse.safetensors [--cache DIR]

The model stays as it is: it finds the mentions of each text once, and the discourse's layers are
fitted over its scores. docs/speakers.md lists the texts. Put the result in entcoref/pretrained/.
"""

import argparse
import json
import logging
import lzma
import pickle
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from data_folder import HELP, documents, file

import entcoref
from entcoref import Document, Entity, Mention, Quotation
from entcoref.architectures.entity_ranking.model import EntityRanker
from entcoref.model.discourse import write_discourse
from entcoref.training.discourse.describing import describe
from entcoref.training.discourse.lessons import Key
from entcoref.training.discourse.rounds import Text, train
from entcoref.training.scenes import scene

TEACHER = Path(__file__).parents[1] / "experiments/speakers/teacher.json.xz"
SCENES = 1600


def taught(data: Path, name: str, rows: list[dict[str, Any]]) -> Iterator[Document]:
    """Raw texts with the teacher's answers. One that differs from what it read is left out."""
    whole = file(data, name).read_text(encoding="utf-8")
    texts = {}
    if name.endswith(".jsonl"):
        texts = {each["id"]: each["text"] for each in map(json.loads, whole.splitlines())}
    for row in rows:
        text = texts.get(row["id"], "") if texts else whole[slice(*row["span"])]
        if zlib.crc32(text.encode()) != row["crc32"]:
            logging.warning("left out %s of %s: the teacher read another text", row["id"], name)
            continue
        entities = [
            Entity(id, tuple(Mention(at, at + size, text[at : at + size]) for at, size in spans))
            for id, spans in enumerate(row["entities"])
        ]
        people: dict[int | None, Entity] = dict(enumerate(entities))
        quotations = (
            Quotation(start, end, text[start:end], people.get(speaker), people.get(hearer), score)
            for start, end, speaker, hearer, score in row["quotations"]
        )
        yield Document(text, id=row["id"], entities=tuple(entities), quotations=tuple(quotations))


def sources(data: Path) -> Iterator[tuple[str, float, Callable[[], Iterator[Document]]]]:
    """Each one's name, its weight, and its documents."""
    for name, rows in json.loads(lzma.decompress(TEACHER.read_bytes())).items():
        is_small = name.endswith(("web.jsonl", "meetings.jsonl"))
        yield Path(name).stem, 1 + is_small, partial(taught, data, name, rows)
    yield "litbank", 2, lambda: iter(documents(data, "en_litbank", "train"))
    yield "mail", 2, lambda: iter(documents(data, "en_mail", "train"))
    yield "scenes", 2, lambda: map(scene, range(SCENES))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, help=HELP)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--model", default="en")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, help="a folder of your own, for the model's mentions")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("entcoref").setLevel(logging.INFO)
    engine = entcoref.load(arguments.model, discourse=True)._engine
    texts = []
    for name, weight, read in sources(arguments.data):
        kept = (
            arguments.cache and arguments.cache / f"{engine.model.fingerprint[:16]}-{name}.pickle"
        )
        if kept and kept.exists():
            found = pickle.loads(kept.read_bytes())
        else:
            found = [(Key(each), describe(engine, each)) for each in read()]
        if kept and not kept.exists():
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(pickle.dumps(found))
        texts += [Text(key, windows, weight) for key, windows in found]
    linker = engine.model.network.linker
    assert isinstance(linker, EntityRanker)
    for weights in train(linker, engine.model.config.decoding, texts, seed=arguments.seed):
        write_discourse(weights, arguments.out)


if __name__ == "__main__":
    main()
