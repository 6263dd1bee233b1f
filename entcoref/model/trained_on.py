"""The record of the texts that a model was trained on, so that no score need include them.

A text is recorded as a few hashes of runs of its letters, chosen by winnowing (Schleimer and
others 2003). They do not depend on its id, spacing, punctuation or case, and a passage of some
sixty words has one of them wherever it stands. Stored records rely on the numbers here.
"""

import base64
import json
import unicodedata
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from entcoref.encoder.hub import damaged
from entcoref.errors import ModelError
from entcoref.runtime.files import replacing

RECORD = "trained_on.json"  # beside a model's config
FORMAT_VERSION = 1
RUN = 32  # bytes of UTF-8 that are hashed together
WINDOW = 256  # of this many consecutive runs, the one with the least hash is kept
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Hashes = frozenset[int]


def hashes_of(text: str) -> Hashes:
    """About one for every thirty words. A short text has a single one, of all its letters."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))
    data = np.frombuffer(letters.encode(), np.uint8)
    if len(data) < RUN + WINDOW - 1:
        return frozenset([zlib.crc32(data.tobytes())] if letters else [])
    hashes = np.zeros(len(data) - RUN + 1, np.uint64)
    for column in sliding_window_view(data, len(hashes)):
        hashes = (hashes + column) * _MULTIPLIER
        hashes ^= hashes >> np.uint64(32)
    least = np.unique(sliding_window_view(hashes, WINDOW).min(axis=1))
    return frozenset(least.astype(np.uint32).tolist())  # being least skews only the upper bits


@dataclass(frozen=True)
class TrainedOn:
    """What a model saw, together with the model that it started from and its teacher."""

    corpora: tuple[str, ...] = ()  # their names, for whoever reads the file
    hashes: Hashes = frozenset()
    unrecorded: tuple[str, ...] = ()  # models that it learnt from, and that had no record
    # For a corpus whose training texts could not be hashed: those that are known not to be such.
    held_out: Mapping[str, Hashes] = field(default_factory=dict)

    @classmethod
    def of(cls, corpus: str, texts: Iterable[str]) -> "TrainedOn":
        return cls((corpus,), frozenset(each for text in texts for each in hashes_of(text)))

    def __or__(self, other: "TrainedOn") -> "TrainedOn":
        both = self.held_out.keys() & other.held_out.keys()
        return TrainedOn(
            tuple(sorted({*self.corpora, *other.corpora})),
            self.hashes | other.hashes,
            tuple(sorted({*self.unrecorded, *other.unrecorded})),
            {**self.held_out, **other.held_out}
            | {corpus: self.held_out[corpus] & other.held_out[corpus] for corpus in both},
        )

    def share_seen(self, text: str, corpus: str = "") -> float:
        """About how much of `text`, from 0 to 1, the model saw or may have seen."""
        if not (hashes := hashes_of(text)):
            return 0.0
        # Another tokenisation changes some hashes, so half of them are enough to know a text by.
        if corpus in self.held_out and 2 * len(hashes & self.held_out[corpus]) < len(hashes):
            return 1.0
        return len(hashes & self.hashes) / len(hashes)


def write_record(record: TrainedOn | None, folder: Path) -> None:
    """Without a record, that of any earlier model in the folder goes."""
    if record is None:
        (folder / RECORD).unlink(missing_ok=True)
        return
    stored = {
        "format_version": FORMAT_VERSION,
        "corpora": record.corpora,
        "unrecorded": record.unrecorded,
        "held_out": {corpus: _packed(hashes) for corpus, hashes in record.held_out.items()},
        "hashes": _packed(record.hashes),
    }
    with replacing(folder / RECORD) as scratch:
        scratch.write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")


def read_record(folder: Path) -> TrainedOn | None:
    """The record in a model's folder, if it has one."""
    if not (path := folder / RECORD).is_file():
        return None
    try:
        stored = json.loads(path.read_bytes())
        if (version := stored["format_version"]) > FORMAT_VERSION:
            raise ModelError(
                f"{path} has format version {version}, and this release reads {FORMAT_VERSION}; "
                "upgrade entcoref"
            )
        return TrainedOn(
            tuple(map(str, stored["corpora"])),
            _unpacked(stored["hashes"]),
            tuple(map(str, stored["unrecorded"])),
            {corpus: _unpacked(hashes) for corpus, hashes in stored["held_out"].items()},
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise damaged(path, f"{type(error).__name__}: {error}") from None


def _packed(hashes: Hashes) -> str:
    return base64.b64encode(np.array(sorted(hashes), "<u4").tobytes()).decode("ascii")


def _unpacked(packed: str) -> Hashes:
    return frozenset(np.frombuffer(base64.b64decode(packed, validate=True), "<u4").tolist())
