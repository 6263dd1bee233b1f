"""Pairing a folder of keys with a folder of responses: a file of each is one corpus."""

from collections import defaultdict
from pathlib import Path

from entcoref.errors import ScoreError, warn
from entcoref.formats import format_of

ANNOTATED = ("conllu", "conll2012", "e2e", "json")


def pair_files(key: Path, response: Path) -> dict[str, tuple[Path, Path]]:
    """Each key file under a folder with its response, by the key's path within its folder.

    The response is the file at the same path, or else the only one with the same stem.
    """
    keys, responses = _annotated(key, ".key"), _annotated(response, ".response")
    if not keys:
        raise ScoreError(f"{key}: no annotated files (.conllu, .conll, .jsonlines, .jsonl, .key)")
    by_stem = defaultdict(list)
    for path in responses.values():
        by_stem[path.stem].append(path)
    pairs = {}
    claimed: dict[Path, Path] = {}
    for name, path in keys.items():
        found = [responses[name]] if name in responses else by_stem[path.stem]
        if not found:
            raise ScoreError(f"{response}: no response to {path}")
        if len(found) > 1:
            raise ScoreError(f"{path}: both {found[0]} and {found[1]} could be its response")
        if claimed.setdefault(found[0], path) != path:
            raise ScoreError(f"{found[0]}: could answer both {claimed[found[0]]} and {path}")
        pairs[name] = path, found[0]
    if unused := [path for path in responses.values() if path not in claimed]:
        warn(f"files without a key, not scored: {len(unused)}, the first {unused[0]}")
    return pairs


def _annotated(folder: Path, suffix: str) -> dict[str, Path]:
    return {
        path.relative_to(folder).as_posix(): path
        for path in sorted(folder.rglob("*"))
        if (format_of(path) in ANNOTATED or path.suffix.lower() == suffix)
        and path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    }
