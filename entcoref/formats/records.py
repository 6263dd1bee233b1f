"""JSON objects, one a line or in an array, and checks on their values that name the line."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, TextIO

from entcoref.errors import FormatError
from entcoref.formats import limits
from entcoref.formats.arrays import Values, json_fault
from entcoref.formats.decoding import ADVICE, DAMAGE
from entcoref.formats.source import Origin, quote

_TYPE_NAMES = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}
_SURROGATE = re.compile("[\ud800-\udfff]")
# Legal in a JSON string, but `str.splitlines` and some editors take them for line ends, a terminal
# may obey them, or UTF-8 cannot spell them.
_ESCAPED = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_ARRAY_OR_INDENTED = re.compile(r"\[\s*(?:[{\]]|$)|\{$")


class Record:
    """One object of a file, or one row of a table."""

    def __init__(
        self, values: dict[str, Any], text: str, line: int, origin: Origin, number: int = 0
    ) -> None:
        self.text = text
        self.values = values
        self.line = line
        self.origin = origin
        self.number = number  # its place among the records, where these are not the lines
        if damage := DAMAGE.search(text):
            found = "a NUL character" if damage[0] == "\0" else "bytes that cannot be decoded"
            raise self.error(f"{found}; {ADVICE}")

    @property
    def default_id(self) -> str:
        return f"{self.origin.stem}-{self.number or self.line}"

    def error(self, cause: str) -> FormatError:
        return self.origin.error(self.line, f"record {self.number}: " * bool(self.number) + cause)

    def expect(self, value: Any, what: str, *types: type) -> Any:
        if type(value) not in types:
            expected = " or ".join(_TYPE_NAMES[each] for each in types)
            found = "missing" if value is None else _TYPE_NAMES.get(type(value), quote(value))
            raise self.error(f"{what} should be {expected}, but is {found}")
        if type(value) is str and (half := _SURROGATE.search(value)):
            raise self.error(f"{what} holds {half[0]!a}, which is half of a character")
        return value

    def get(self, holder: dict[str, Any], key: str, *types: type) -> Any:
        """An optional value."""
        value = holder.get(key)
        return None if value is None else self.expect(value, f'"{key}"', *types)

    def choice(self, holder: dict[str, Any], key: str, choices: tuple[str, ...]) -> Any:
        value = self.get(holder, key, str)
        if value is not None and value not in choices:
            raise self.error(f'"{key}" should be one of {", ".join(choices)}, not {quote(value)}')
        return value

    def word(self, value: Any) -> str:
        if len(self.expect(value, "a word", str)) > limits.WORD:
            raise limits.long_word(f"{self.origin.name}:{self.line}")
        if not value:
            raise self.error("a word is an empty string")
        return value


def read_records(lines: Iterable[str], origin: Origin) -> Iterator[Record]:
    """The first line shows the layout, since many a `.json` file holds JSON Lines."""
    stripped = (line.removeprefix("\ufeff").rstrip() for line in lines)
    start, first = next(((at, line) for at, line in enumerate(stripped, 1) if line), (1, ""))
    rest, first = chain([first], stripped), first.lstrip()
    is_line = first.startswith("{") and first.endswith("}")
    if _ARRAY_OR_INDENTED.match(first) or (origin.name.lower().endswith(".json") and not is_line):
        for number, (values, text, line) in enumerate(Values(rest, start, origin), 1):
            with origin.skipping():
                record = Record(values, text, line, origin, number)
                record.expect(values, "it", dict)
                yield record
        return
    for line, text in enumerate(rest, start):
        if text:
            with origin.skipping():
                yield record_of(text, line, origin)


def record_of(text: str, line: int, origin: Origin) -> Record:
    """The object on one line of JSON Lines."""
    record = Record({}, text, line, origin)
    try:
        record.values = record.expect(json.loads(text), "the line", dict)
    except (ValueError, RecursionError) as error:
        raise record.error(json_fault(error, "one whole JSON object a line")) from None
    return record


def beside(ours: Collection[str], meta: Mapping[str, Any]) -> dict[str, Any]:
    """A record's other fields, under names that can stand beside ours."""
    fields: dict[str, Any] = {}
    for key, value in meta.items():
        name = key
        while name in ours or (name != key and name in meta):
            name = f"input_{name}"
        fields[name] = value
    return fields


def to_json(value: Any) -> str:
    """On one line."""
    try:
        line = json.dumps(value, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise FormatError(f"a document's meta cannot be written as JSON: {error}") from None
    return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def write_record(values: dict[str, Any], stream: TextIO) -> None:
    stream.write(to_json(values) + "\n")
