"""Who speaks to whom and who appears with whom, as GraphML."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import TextIO
from xml.etree import ElementTree as xml

from entcoref.linking.cast.people import Person
from entcoref.linking.cast.work import Work

_OF_NODE = {"label": "string", "gender": "string", "mentions": "int", "words_spoken": "int"}
_OF_EDGE = {"weight": "double", "together": "int", "speeches": "int", "words": "int"}
_NOT_XML = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def edges(people: Sequence[Person], work: Work) -> dict[tuple[int, int], Counter[str]]:
    """By the two people's places in the list. Whoever appear together have an edge each way."""
    number = {chain: at for at, person in enumerate(people) for chain in person.chains}
    found: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for passage in work.passages:
        for one, other in permutations({number[c] for c in passage if c in number}, 2):
            found[one, other]["together"] += 1
    for speaker, addressee, words in work.speeches:
        if speaker in number and addressee in number and number[speaker] != number[addressee]:
            found[number[speaker], number[addressee]].update(speeches=1, words=words)
    return dict(sorted(found.items()))


def write_graphml(people: Sequence[Person], work: Work, stream: TextIO) -> None:
    """One directed graph: networkx refuses a mixed one, and Gephi merges parallel edges."""
    root = xml.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for owner, keys in ("node", _OF_NODE), ("edge", _OF_EDGE):
        for name, type in keys.items():
            xml.SubElement(
                root, "key", {"for": owner, "attr.name": name, "attr.type": type}, id=name
            )
    graph = xml.SubElement(root, "graph", edgedefault="directed")
    ids = [_spelled(person.id) for person in people]
    for id, person in zip(ids, people, strict=True):
        values = person.name, person.gender or "unknown", person.mentions, person.words
        _fill(xml.SubElement(graph, "node", id=id), dict(zip(_OF_NODE, values, strict=True)))
    for (one, other), counts in edges(people, work).items():
        counts["weight"] = counts["together"]
        edge = xml.SubElement(graph, "edge", source=ids[one], target=ids[other])
        _fill(edge, {name: counts[name] for name in _OF_EDGE})
    xml.indent(root)
    stream.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{xml.tostring(root, "unicode")}\n')


def _fill(element: xml.Element, values: Mapping[str, object]) -> None:
    for name, value in values.items():
        xml.SubElement(element, "data", key=name).text = _spelled(str(value))


def _spelled(text: str) -> str:
    return _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], text)
