"""results.json: all that a report needs, and the record of what is done."""

import json
from pathlib import Path
from typing import Any

from entcoref.errors import FormatError
from entcoref.runtime.files import replacing

FILE, FORMAT_VERSION = "results.json", 1

Results = dict[str, Any]
Row = dict[str, Any]  # a run, or a table within one. docs/comparing.md gives the keys


def read_results(out: Path) -> Results:
    path = out / FILE
    try:
        results = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise FormatError(f"{path} is damaged: {error}") from None
    parts = {"shared", "systems", "mentions_from", "corpora", "length", "runs"}
    version = results.get("format_version") if isinstance(results, dict) else None
    if version not in (None, FORMAT_VERSION):
        raise FormatError(
            f"{path} has format version {version}, and this release reads {FORMAT_VERSION}"
        )
    if version is None or not parts <= results.keys():
        raise FormatError(f"{path} was not written by entcoref compare")
    return results


def write_results(results: Results, out: Path) -> None:
    """A line for each run, so that the file is small and its changes can be read."""

    def compact(value: object) -> str:
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)

    head: Results = {"format_version": FORMAT_VERSION} | results
    rows = ",\n".join(map(compact, head.pop("runs")))
    with replacing(out / FILE) as scratch:
        scratch.write_text(f'{compact(head)[:-1]},"runs":[\n{rows}\n]}}\n', encoding="utf-8")


def name_of(row: Row) -> str:
    return f"{row['system']}, seed {row['seed']}"
