"""Refusing an output that would destroy an input."""

import argparse
import codecs
import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from entcoref import formats
from entcoref.cli.inputs import Input, Inputs, quietly
from entcoref.document import Document
from entcoref.errors import FormatError
from entcoref.formats.source import RawText

_KEEP_ALL = ("conllu", "conll2012", "e2e", "json")  # their writers give back what was read


def protect(output: str | os.PathLike[str] | None, *names: object) -> None:
    """Refuse to write over any of these files, of which the output keeps nothing."""
    if written := _existing(output):
        for name in filter(None, names):
            if Input(str(name), "").is_file(written):
                raise _refusal(output, str(name), "would be lost")


def protect_inputs(inputs: Inputs, arguments: argparse.Namespace, format: str) -> None:
    """Refuse an output in `format` that loses an input. An earlier output is no input."""
    output = arguments.output
    if not (written := _existing(output)):
        return
    same = [file for file in inputs.files if file.is_file(written)]
    inputs.files = [file for file in inputs.files if not (file.place and file in same)]
    for file in same:
        if output in (None, "-"):
            raise _refusal(output, file.name, "would be changed while it is read")
        if file.place:
            if not _is_earlier_output(file, inputs):
                cause = "would be lost; if it is an earlier output, remove it first"
                raise _refusal(output, file.name, cause)
        elif loss := _loss(file, inputs, arguments, format):
            raise _refusal(output, file.name, loss)
    if not inputs.files:
        raise _refusal(output, same[0].name, "is all that its folder has to read")


def _loss(file: Input, inputs: Inputs, arguments: argparse.Namespace, format: str) -> str | None:
    """What writing a file over itself would do to it, if anything."""
    if file.format != format or format not in _KEEP_ALL:
        return "would be lost"
    if file != inputs.files[0]:
        return "would be rewritten to fit the inputs before it"
    with suppress(LookupError):
        if codecs.lookup(arguments.encoding).name not in ("utf-8", "utf-8-sig", "ascii"):
            return "would change its encoding to UTF-8"
    path = arguments.output  # the same file, also where the input is "-"
    options = vars(arguments) | {"lenient": False, "skip_bad": False, "input_format": format}
    try:
        for document in Inputs([path], argparse.Namespace(**options)).preview():
            if format == "json" and document.entities and not _is_ours(document):
                return "has entities that entcoref did not write, whose other keys would be lost"
    except FormatError as error:
        if not (arguments.lenient or arguments.skip_bad):
            raise
        return f"would lose what is skipped ({error})"
    return None


def _is_earlier_output(file: Input, inputs: Inputs) -> bool:
    """Whether a file in an input folder holds only what entcoref made of the other inputs."""
    try:
        on_bad = (lambda _: None) if file.format in formats.OF_RECORDS else None
        held = [(_is_ours(d), d.id, _letters(d)) for d in quietly(inputs.read(file, on_bad))]
    except FormatError:
        return False
    held = [each for each in held if each[2] != hash("")]
    has_peers = any(Path(f.name).suffix == Path(file.name).suffix for f in inputs.files)
    if all(is_ours for is_ours, _, _ in held) and (file.format == "csv" or not has_peers):
        return True
    ids, texts = _known(inputs.preview() if held else ())
    return all(text in texts or (is_ours and id in ids) for is_ours, id, text in held)


def _known(documents: Iterable[Document]) -> tuple[set[str], set[int]]:
    ids, texts = set(), set()
    for document in documents:
        texts.add(_letters(document))
        if not _is_ours(document):  # its text may have been edited since the earlier run
            ids.add(document.id)
    return ids, texts


def _is_ours(document: Document) -> bool:
    return isinstance(document.source, RawText) and document.source.is_output


def _letters(document: Document) -> int:
    """A digest of the text that is the same in every format: some do not keep white space."""
    return hash("".join(document.text.split()))


def _existing(output: str | os.PathLike[str] | None) -> os.stat_result | None:
    """The regular file that is written to, if there is one."""
    try:
        found = os.fstat(sys.stdout.fileno()) if output in (None, "-") else os.stat(str(output))
    except OSError:
        return None
    return found if stat.S_ISREG(found.st_mode) else None


def _refusal(output: object, name: str, cause: str) -> FormatError:
    output = "standard output" if output in (None, "-") else output
    which = "standard input" if name == "-" else f"the input {name}"
    return FormatError(f"{output}: write to another file: this is {which}, which {cause}")
