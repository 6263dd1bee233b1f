"""Distillation: raw text that a teacher annotates, in stretches of a few pages."""

import hashlib
import json
import logging
import random
from collections.abc import Iterator
from pathlib import Path

from entcoref.document import Document
from entcoref.errors import TrainingError
from entcoref.formats import format_of, read
from entcoref.inference.resolver import load
from entcoref.pretrained import MODELS
from entcoref.runtime.files import replacing
from entcoref.runtime.progress import progress_bar, shows_bars
from entcoref.text.segmenter import segment

log = logging.getLogger(__name__)
STRETCH = 120  # sentences
LOG_EVERY = 50  # stretches
RAW = ("text", "markdown")  # the formats that are read from a folder


def annotated(path: Path, teacher: str, words: int, cache: str | None) -> list[Document]:
    """A file, or a folder's texts, with the teacher's chains. `words` is a budget, or 0 for all.

    The annotations are kept below `cache`, so that other students and a resumed run share them.
    """
    stretches = _sample(list(_stretches(path)), words)
    if not stretches:
        raise TrainingError(f"{path} holds no text for the teacher")
    if cache is None:
        log.info("%s annotates %s", teacher, path.name)
        return list(load(teacher).pipe(stretches))
    # Where all is annotated already, a bundled teacher's encoder need not be downloaded.
    resolver = None if teacher in MODELS else load(teacher)
    known = resolver._engine.model if resolver else MODELS[teacher]
    folder = Path(cache, f"labels-{known.fingerprint[:16]}")
    folder.mkdir(parents=True, exist_ok=True)
    files = {
        text: folder / f"{hashlib.sha256(text.encode()).hexdigest()[:32]}.json"
        for text in stretches
    }
    if missing := [text for text, file in files.items() if not _is_whole(file)]:
        with progress_bar(f"{teacher} annotates {path.name}", len(missing)) as advance:
            for count, document in enumerate((resolver or load(teacher)).pipe(missing), 1):
                with replacing(files[document.text]) as scratch:
                    scratch.write_text(json.dumps(document.to_dict()), encoding="utf-8")
                advance(1)
                if not shows_bars() and count % LOG_EVERY == 0:
                    log.info("%s: %d of %d stretches annotated", path.name, count, len(missing))
    return [Document.from_dict(json.loads(files[text].read_bytes())) for text in stretches]


def _is_whole(file: Path) -> bool:
    """JSON that was cut, or in which bytes were zeroed, does not parse."""
    try:
        return bool(json.loads(file.read_bytes()))
    except (FileNotFoundError, ValueError):
        return False


def _stretches(path: Path) -> Iterator[str]:
    inside = sorted(each for each in path.glob("*") if format_of(each.name) in RAW)
    for file in inside if path.is_dir() else [path]:
        for text in map(segment, read(file)):
            starts = [text.words[each.first].start for each in text.sentences[::STRETCH]]
            yield from (text.text[a:b] for a, b in zip(starts, [*starts[1:], None], strict=False))


def _sample(stretches: list[str], words: int) -> list[str]:
    """A larger budget takes the same stretches and more, whatever the run's seed."""
    if not words:
        return stretches
    chosen = []
    for stretch in random.Random(0).sample(stretches, len(stretches)):
        if words <= 0:
            break
        chosen.append(stretch)
        words -= len(stretch.split())
    return chosen
