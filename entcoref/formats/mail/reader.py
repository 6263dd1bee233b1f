"""Reading a message or a mailbox, with the standard `email` package."""

import io
import quopri
import re
from collections.abc import Iterable, Iterator
from email import errors, message_from_bytes, policy
from email.headerregistry import HeaderRegistry
from email.message import Message
from typing import IO, Any

from entcoref.document import Document
from entcoref.errors import FormatError
from entcoref.formats import limits
from entcoref.formats.decoding import decode, decode_declared, extends_ascii
from entcoref.formats.mail.bodies import text_of_html, unflowed
from entcoref.formats.mail.mbox import RawMessage, messages
from entcoref.formats.source import Origin, RawText, quote

_ADDRESSES = ("From", "To", "Cc")
_IN_TEXT = (*_ADDRESSES, "Subject")
_ACRONYM = re.compile(r"\b(?:Id|Mime|Dkim|Spf|Arc)\b")
_SOFT_BREAK = re.compile(rb"=[ \t]+\n")
_AS_WRITTEN = HeaderRegistry(use_default_map=False)  # decodes encoded words, and parses no further
_DAMAGE = {
    errors.CloseBoundaryNotFoundDefect: "the message ends early; was it cut short?",
    errors.InvalidBase64LengthDefect: "the body's base64 is damaged",
    errors.MissingHeaderBodySeparatorDefect: "a line that is no header is taken to start the body",
}


def read_bytes(stream: IO[bytes], origin: Origin, encoding: str) -> Iterator[Document]:
    """Each part of a message names its own charset. `encoding` is for those that do not."""
    if not extends_ascii(encoding, origin.name):
        return read(decode(stream, origin.name, encoding), origin)
    lines = decode(stream, origin.name, "ascii", keep_damage=True)
    return _documents(lines, origin, encoding, is_decoded=False)


def read(lines: Iterable[str], origin: Origin) -> Iterator[Document]:
    """From lines that are decoded already, so a charset only counts inside base64 and the like."""
    return _documents(lines, origin, "utf-8", is_decoded=True)


def _documents(
    lines: Iterable[str], origin: Origin, encoding: str, is_decoded: bool
) -> Iterator[Document]:
    attachments, first = 0, (0, "")
    unmarked = (line.removeprefix("\ufeff").removeprefix("\udcef\udcbb\udcbf") for line in lines)
    for raw in messages(unmarked):
        with origin.skipping():
            mail = _Mail(raw, origin, encoding, is_decoded)
            document = mail.document()
            if mail.attachments and not attachments:
                first = raw.line, mail.attachments[0]
            attachments += len(mail.attachments)
            yield document
    if attachments:
        cause = f"{attachments} attachment(s) are not read, such as {quote(first[1])}"
        origin.warn(first[0], f'{cause}; a message\'s "attachments" names its own')


class _Mail:
    """One message."""

    def __init__(self, raw: RawMessage, origin: Origin, encoding: str, is_decoded: bool) -> None:
        self._raw, self._origin = raw, origin
        self._encoding, self._is_decoded = encoding, is_decoded
        self._place = f"{origin.name}:{raw.line}"
        self.attachments: list[str] = []

    def document(self) -> Document:
        origin, number = self._origin, self._raw.number
        try:
            source = self._raw.source.encode("utf-8", "surrogateescape")
            message = message_from_bytes(source, policy=policy.default)
            headers = self._headers(message)
            if not headers.keys() & {*_IN_TEXT, "Date", "Message-ID", "Content-Type"}:
                raise self._error("has no mail headers; if it is text, give --input-format text")
            body = "\n\n".join(filter(None, (text.strip("\n") for text in self._texts(message))))
        except (ValueError, LookupError, AttributeError, TypeError, RecursionError) as error:
            # The `email` package lets these out for some malformed headers.
            raise self._error(f"the message cannot be parsed ({error!r})") from None
        shown = {name: ", ".join(filter(None, headers.pop(name, ()))) for name in _IN_TEXT}
        head = "".join(f"{name}: {value}\n" for name, value in shown.items() if value)
        text = "\n".join(filter(None, [head, body and f"{body}\n"]))
        if limits.find_long_word(text) is not None:
            raise limits.long_word(self._place)
        meta: dict[str, Any] = {k: v[0] if len(v) == 1 else v for k, v in headers.items()}
        if self.attachments:
            meta["attachments"] = self.attachments
        is_alone = number is None or (number == 1 and origin.name.lower().endswith(".eml"))
        id = origin.stem if is_alone else f"{origin.stem}-{number}"
        return Document(text, id, source=RawText(), meta=meta)

    def _headers(self, message: Message) -> dict[str, list[str]]:
        """Each header's values on one line, under the usual spelling of its name."""
        charsets = ["utf-8", *message.get_charsets()]  # older programs use the body's
        headers: dict[str, list[str]] = {}
        for written, raw in message.raw_items():
            name = _ACRONYM.sub(lambda found: found[0].upper(), written.title())
            data = raw.encode("ascii", "surrogateescape")
            value = " ".join(decode_declared(data, charsets, self._encoding, self._place).split())
            headers.setdefault(name, []).append(_without_encoded_words(name, value))
        return headers

    def _texts(self, part: Message) -> list[str]:
        """The bodies that a mail program shows, in order. The other parts are attachments."""
        kind = part.get_content_type()
        if kind in ("text/plain", "text/html") and not _is_attached(part):
            texts = [self._text(part)]
        elif part.get_content_maintype() != "multipart":
            self.attachments.append(part.get_filename() or kind)
            return []
        elif not part.is_multipart():
            raise self._error("the boundary that Content-Type names is not in the message")
        else:
            texts = self._texts_of_parts(part)
        for defect in part.defects:
            if cause := _DAMAGE.get(type(defect)):
                self._origin.warn(self._raw.line, cause)
        return [text for text in texts if text.strip()]

    def _texts_of_parts(self, multipart: Any) -> list[str]:
        parts = multipart.get_payload()
        if multipart.get_content_subtype() != "alternative":
            return [text for part in parts for text in self._texts(part)]
        # Every alternative is walked, since Apple Mail keeps its attachments beside the HTML.
        parts = sorted(parts, key=lambda part: part.get_content_type() != "text/plain")
        return next(filter(None, [self._texts(part) for part in parts]), [])

    def _text(self, part: Any) -> str:
        transfer = str(part.get("Content-Transfer-Encoding", "")).strip().lower()
        is_as_typed = self._is_decoded and transfer not in ("base64", "quoted-printable")
        charset = None if is_as_typed else part.get_content_charset()
        data = _payload(part, transfer)
        text = decode_declared(data, [charset], self._encoding, self._place)
        text = io.StringIO(text, newline=None).read()  # base64 keeps the sender's line ends
        if part.get_content_subtype() == "html":
            return text_of_html(text)
        if str(part.get_param("format")).lower() == "flowed":
            return unflowed(text, str(part.get_param("delsp")).lower() == "yes")
        return text

    def _error(self, cause: str) -> FormatError:
        return self._origin.error(self._raw.line, cause)


def _payload(part: Any, transfer: str) -> bytes:
    """`email` is misled by white space at the end of a line, which RFC 2045 says to ignore."""
    del part["Content-Transfer-Encoding"]
    if transfer == "quoted-printable":
        return quopri.decodestring(_SOFT_BREAK.sub(b"", part.get_payload(decode=True)))
    part["Content-Transfer-Encoding"] = transfer
    return part.get_payload(decode=True)


def _is_attached(part: Message) -> bool:
    disposition = part.get_content_disposition()
    return disposition == "attachment" or (disposition is None and bool(part.get_filename()))


def _without_encoded_words(name: str, value: str) -> str:
    """The parser of addresses puts quotes around a name with a comma, but drops what is invalid."""
    if "=?" not in value:
        return value
    header = policy.default.header_factory(name, value) if name in _ADDRESSES else None
    if header is None or header.defects:
        header = _AS_WRITTEN(name, value)
    return " ".join(header.split())
