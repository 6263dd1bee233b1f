"""TNE and CRAFT, which mark mentions by offsets into raw text, as our JSON."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from xml.etree import ElementTree

from entcoref.corpora.building.published import Files, Published, chosen, json_lines

Span = tuple[int, int]

TNE_DEV = 150  # how many of its dev documents we score


def tne(source: Published) -> Files:
    def records(split: str) -> list[dict[str, Any]]:
        packed = source.content(source.one(f"{split}-v1.1.jsonl.gz"))
        return [tne_record(json.loads(line)) for line in gzip.decompress(packed).splitlines()]

    yield "json/en_tne-train.jsonl", json_lines(sorted(records("train"), key=lambda r: r["id"]))
    yield "json/en_tne-dev.jsonl", json_lines(records("dev")[:TNE_DEV])


def tne_record(article: dict[str, Any]) -> dict[str, Any]:
    spans = {each["id"]: (each["first_char"], each["last_char"]) for each in article["nps"]}
    chains = ([spans[member] for member in each["members"]] for each in article["coref"])
    return _record(str(article["id"]), article["text"], chains)


def craft(source: Published) -> Files:
    def record(id: str) -> dict[str, Any]:
        text = source.text(source.one(f"articles/txt/{id}.txt"))
        annotation = source.one(f"coreference-annotation/knowtator-2/{id}.xml")
        return craft_record(id, text, source.content(annotation))

    for split, ids in chosen("en_craft").items():
        yield f"json/en_craft-{split}.jsonl", json_lines(map(record, ids))


def craft_record(id: str, text: str, knowtator: bytes) -> dict[str, Any]:
    """Noun phrases are the mentions, less those with gaps. Appositions are not linked."""
    root = ElementTree.fromstring(knowtator)
    phrases = {}
    for annotation in root.iter("annotation"):
        spans = annotation.findall("span")
        if len(spans) == 1 and annotation.find("class[@id='Noun Phrase']") is not None:
            place = spans[0].attrib
            phrases[annotation.get("id")] = int(place["start"]), int(place["end"])
    at_vertex = {
        each.get("id"): phrases.get(each.get("annotation")) for each in root.iter("vertex")
    }
    chains = defaultdict(list)
    for triple in root.iterfind(".//triple[@property='Coreferring strings']"):
        if span := at_vertex[triple.get("object")]:
            chains[triple.get("subject")].append(span)
    alone = set(phrases.values()).difference(*chains.values())
    return _record(id, text, [*chains.values(), *([span] for span in alone)])


def _record(id: str, text: str, chains: Iterable[list[Span]]) -> dict[str, Any]:
    entities = [
        {"id": number, "mentions": [{"start": start, "end": end} for start, end in chain]}
        for number, chain in enumerate(sorted(sorted(set(chain)) for chain in chains if chain))
    ]
    return {"id": id, "language": "en", "text": text, "entities": entities, "format_version": 2}
