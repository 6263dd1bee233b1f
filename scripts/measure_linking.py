"""Measure linking against the Wikipedia titles of GUM, with each direction on and off.

The list has the titles of GUM's train and dev files. Without --response or --model, the gold
chains are linked, which shows what the linker alone can do.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from urllib.parse import unquote

import data_folder

import entcoref
from entcoref import Document, Entity, Mention
from entcoref.linking import KnowledgeBase
from entcoref.linking.entries import Entry


def title(entity: Entity) -> str | None:
    titles = ((mention.attributes or {}).get("identity") for mention in entity.mentions)
    return next((unquote(each) for each in titles if each), None)


def entries(documents: Sequence[Document]) -> Iterator[Entry]:
    """An entry is named by its title, and by that less its qualifier: *Olympia, Greece*."""
    titles = {each for d in documents for entity in d.entities if (each := title(entity))}
    for each in sorted(titles):
        name = each.replace("_", " ")
        yield Entry(each, (name, re.split(r", | \(", name)[0]), "")


def with_kinds(document: Document) -> Document:
    """Give mentions that were read from a file the kind that the tag of their head implies."""

    def with_kind(mention: Mention) -> Mention:
        syntax = None if mention.head is None else document.words[mention.head].syntax
        if mention.kind or not syntax:
            return mention
        if syntax.upos == "PROPN":
            return replace(mention, kind="name")
        return replace(mention, kind="pronoun" if syntax.upos in ("PRON", "DET") else "nominal")

    return document.with_entities(
        replace(entity, mentions=tuple(map(with_kind, entity.mentions)))
        for entity in document.entities
    )


def link_scores(key: Sequence[Document], linked: Sequence[Document]) -> tuple[float, float, float]:
    """Precision, recall and F1 over pairs of a mention's head and its title."""
    true = Counter(
        (place, mention.head, name)
        for place, document in enumerate(key)
        for entity in document.entities
        if (name := title(entity))
        for mention in entity.mentions
    )
    found = Counter(
        (place, mention.head, entity.link)
        for place, document in enumerate(linked)
        for entity in document.entities
        if entity.link
        for mention in entity.mentions
    )
    right = (true & found).total()
    f1 = 2 * right / (true.total() + found.total())
    return right / max(found.total(), 1), right / true.total(), f1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help=data_folder.HELP)
    parser.add_argument("--split", choices=["dev", "train"], default="dev")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--response", help="a CoNLL-U file with the split's predicted chains")
    source.add_argument("--model", help="resolve the split with this model")
    arguments = parser.parse_args()

    try:
        splits = {
            split: data_folder.documents(arguments.data, "en_gum", split)
            for split in ("train", "dev")
        }
    except entcoref.EntcorefError as error:
        parser.error(str(error))
    key = response = splits[arguments.split]
    if arguments.response:
        response = list(entcoref.read(arguments.response, "conllu"))
        if [document.id for document in response] != [document.id for document in key]:
            parser.error(f"{arguments.response} does not have the documents of {arguments.split}")
    elif arguments.model:
        response = list(entcoref.load(arguments.model).pipe(key))
    response = [with_kinds(document) for document in response]

    kb = KnowledgeBase(entries(splits["train"] + splits["dev"]))
    print(f"{len(key)} documents, {len(kb)} entries\n")
    print("| Chains help links | Links help chains | Link P | Link R | Link F1 | CoNLL |")
    print("|---|---|---|---|---|---|")
    for use_chains, merge in product((False, True), repeat=2):
        linked = [kb.link(each, use_chains=use_chains, merge=merge) for each in response]
        figures = *link_scores(key, linked), entcoref.score(key, linked, match="head").conll
        cells = ["on" if switch else "off" for switch in (use_chains, merge)]
        print("|", " | ".join(cells + [f"{100 * figure:.1f}" for figure in figures]), "|")


if __name__ == "__main__":
    main()
