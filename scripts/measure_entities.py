"""Measure `entcoref entities` against the Wikipedia titles of GUM.

It is given the gold chains, with only their spans, kinds and types. An entity with a title and a
name counts if it has partners: the entities of other documents with its title, for recall, or in
its row, for precision. Each figure is the mean share of right partners, so that one common title
cannot decide it.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from statistics import fmean

import data_folder
from measure_linking import title

import entcoref
from entcoref import Document
from entcoref.linking.collection import Collection

Labels = Mapping[tuple[str, int], Hashable]  # by document and entity


def bare(document: Document) -> Document:
    entities = [
        {
            "id": entity.id,
            "type": entity.type,
            "mentions": [
                {"start": m.start, "end": m.end, "kind": m.kind} for m in entity.mentions if m.text
            ],
        }
        for entity in document.entities
    ]
    return Document.from_dict({"id": document.id, "text": document.text, "entities": entities})


def rows(documents: Sequence[Document]) -> Labels:
    with closing(Collection()) as collection:
        for document in documents:
            collection.add(document)
        return {
            (place["document"], place["entity"]): record.row
            for record in collection.records()
            for place in map(json.loads, collection.places.of(record.row))
        }


def agreement(asked: Labels, answered: Labels) -> float:
    """The mean share of an entity's partners in `asked` that `answered` joins to it too."""
    groups = defaultdict(list)
    for place, label in asked.items():
        groups[label].append(place)
    shares = []
    for place, label in asked.items():
        if partners := [other for other in groups[label] if other[0] != place[0]]:
            shares.append(fmean(answered[other] == answered[place] for other in partners))
    return 100 * fmean(shares or [0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help=data_folder.HELP)
    arguments = parser.parse_args()
    try:
        train, dev = (data_folder.documents(arguments.data, "en_gum", s) for s in ("train", "dev"))
    except entcoref.EntcorefError as error:
        parser.error(str(error))
    given = {document.id: bare(document) for document in train + dev}

    print("| Documents | Joined by | Precision | Recall | F1 |\n|---|---|---|---|---|")
    for label, documents in ("train and dev", train + dev), ("dev alone", dev):
        named = {(d.id, e.id): e for d in documents for e in d.entities if title(e) and e.aliases}
        key = {place: title(entity) for place, entity in named.items()}
        found = rows([given[document.id] for document in documents])
        systems: dict[str, Labels] = {
            "equal names": {p: e.name.lower().removeprefix("the ") for p, e in named.items()},
            "`entcoref entities`": {place: found.get(place, place) for place in named},
        }
        for name, response in systems.items():
            precision, recall = agreement(response, key), agreement(key, response)
            f1 = 2 * precision * recall / (precision + recall or 1)
            print(f"| {label} | {name} | {precision:.1f} | {recall:.1f} | {f1:.1f} |")


if __name__ == "__main__":
    main()
