"""HTML, Word, PDF and EPUB: the library markitdown makes Markdown of them, which is then read.

Only its converter for the one format is called, and on bytes. Its front door would also guess at
formats, and follow addresses.
"""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.util import find_spec
from typing import IO, Any

from entcoref.document import Document
from entcoref.formats.decoding import decode_declared
from entcoref.formats.source import Origin
from entcoref.runtime.telemetry import silence_onnx_runtime

_INSTALL = "needs the extra `documents`: pip install 'entcoref[documents]'"
_CONVERTERS = {
    "html": "HtmlConverter",
    "docx": "DocxConverter",
    "pdf": "PdfConverter",
    "epub": "EpubConverter",
}
_TABLE = re.compile(r"^\| *-{3,} *\|", re.MULTILINE)
_NEEDLESS_ESCAPE = re.compile(r"\\(?=&(?!#?\w+;))")  # as in AT\&T
_UNKNOWN_GLYPH = re.compile(r"\(cid:\d+\)")


def can_convert() -> bool:
    """Whether the library is there. Importing it takes long, so that waits for a file."""
    return find_spec("markitdown") is not None


def read_html(lines: Iterable[str], origin: Origin) -> Iterator[Document]:
    """A page that is decoded already."""
    yield _document("".join(lines).encode(), "html", origin)


def refuse_text(lines: Iterable[str], origin: Origin) -> Iterator[Document]:
    """The other formats have no lines."""
    raise origin.error(0, "this format is not text; give a path, or open the file with 'rb'")


def read_bytes(stream: IO[bytes], origin: Origin, encoding: str, format: str) -> Iterator[Document]:
    """`encoding` is for a page of HTML that does not name its own."""
    data = stream.read()
    if format == "html" and can_convert():
        from bs4.dammit import EncodingDetector

        declared = EncodingDetector.find_declared_encoding(data, is_html=True)
        data = decode_declared(data, [declared], encoding, origin.name).encode()
    yield _document(data, format, origin)


def _document(data: bytes, format: str, origin: Origin) -> Document:
    from entcoref.formats import markdown, plain  # every command imports this file

    converted = _converted(data, format, origin)
    text = converted.markdown if format == "pdf" else _NEEDLESS_ESCAPE.sub("", converted.markdown)
    if not text.strip():
        origin.warn(0, "found no text" + "; a scan needs OCR first" * (format == "pdf"))
    elif format == "pdf" and (glyphs := _UNKNOWN_GLYPH.findall(text)):
        origin.warn(0, f"its fonts do not say what {len(glyphs)} character(s) are, as {glyphs[0]}")
    # But for its tables, a PDF gives plain text, whose page breaks the segmenter understands.
    reader = plain if format == "pdf" and not _TABLE.search(text) else markdown
    [document] = reader.read([text], origin)
    title = " ".join((converted.title or "").split())
    return replace(document, meta={"title": title}) if title else document


def _converted(data: bytes, format: str, origin: Origin) -> Any:
    silence_onnx_runtime()  # markitdown imports it
    if not can_convert():
        raise origin.error(0, f"reading {format} {_INSTALL}")
    from markitdown import MissingDependencyException, StreamInfo, converters

    converter = getattr(converters, _CONVERTERS[format])()
    try:
        # Unless they are escaped, a `<` or a backtick in the prose would hide what follows it.
        return converter.convert(io.BytesIO(data), StreamInfo(charset="utf-8"), escape_misc=True)
    except MissingDependencyException:
        raise origin.error(0, f"reading {format} {_INSTALL}") from None
    except Exception as error:  # each parser under the library has errors of its own
        cause = f"cannot be read as {format}; is it damaged, or locked by a password?"
        raise origin.error(0, f"{cause} ({type(error).__name__}: {error})") from None
