"""The Project Dialogism Novel Corpus: each text, and its tables as a key for the `novel` probe."""

import csv
import json
from ast import literal_eval
from collections.abc import Iterable
from typing import Any

from entcoref.corpora.building.published import Files, Published, chosen


def novels(source: Published) -> Files:
    texts = {path.parent.name.lower(): path for path in source.matching("data/*/novel_text.txt")}
    for folder, names in chosen("novels").items():
        for name in names:
            text = texts[name.replace("_", "")]
            characters, quotations = (
                source.lines(text.with_name(f"{table}_info.csv"))
                for table in ("character", "quotation")
            )
            yield f"novels/{folder}/{name}.txt", source.content(text)
            yield f"novels/{folder}/{name}.json", novel_key(characters, quotations)


def novel_key(characters: Iterable[str], quotations: Iterable[str]) -> str:
    """From the lines of the two tables, whose cells hold Python's literals."""
    people: list[dict[str, Any]] = [
        {
            "name": row["Main Name"],
            "aliases": sorted({row["Main Name"], *literal_eval(row["Aliases"])}),
            "gender": row["Gender"],
            "rank": row["Category"],
        }
        for row in csv.DictReader(characters)
    ]
    main_names = {alias: each["name"] for each in people for alias in each["aliases"]}
    main_names |= {each["name"]: each["name"] for each in people}

    def named(names: list[str]) -> list[str]:
        """The table of quotations may call a character by an alias."""
        return [main_names.get(each, each) for each in names]

    spoken: list[dict[str, Any]] = []
    mentions: list[list[Any]] = []
    for row in csv.DictReader(quotations):
        spoken.append(
            {
                "spans": literal_eval(row["quoteByteSpans"]),  # which count code points
                "speaker": main_names.get(row["speaker"], row["speaker"]),
                "addressees": named(literal_eval(row["addressees"])),
                "kind": row["quoteType"].lower(),
            }
        )
        # A quotation that a tag interrupts has a list of mentions for each of its stretches.
        stretches = literal_eval(row["mentionSpansList"]), literal_eval(row["mentionEntitiesList"])
        for spans, meant in zip(*stretches, strict=True):
            mentions += [[*span, named(who)] for span, who in zip(spans, meant, strict=True)]
    key = {"characters": people, "quotations": spoken, "mentions": mentions}
    return json.dumps(key, ensure_ascii=False) + "\n"
