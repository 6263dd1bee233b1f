"""Lines of JSON, and checks on their values that name the line."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from entcoref.errors import FormatError
from entcoref.formats import limits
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


class Record:
    """The object on one line."""

    def __init__(self, values: dict[str, Any], text: str, line: int, origin: Origin) -> None:
        self.text = text
        self.values = values
        self.line = line
        self.origin = origin

    def error(self, cause: str) -> FormatError:
        return self.origin.error(self.line, cause)

    def expect(self, value: Any, what: str, *types: type) -> Any:
        if type(value) not in types:
            expected = " or ".join(_TYPE_NAMES[each] for each in types)
            found = _TYPE_NAMES.get(type(value), "missing")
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
    for number, line in enumerate(lines, 1):
        if not (line := line.removeprefix("\ufeff").rstrip()):
            continue
        try:
            values = json.loads(line)
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
            raise origin.error(number, f"not one whole JSON object a line: {cause}") from None
        except RecursionError:
            raise origin.error(number, "the JSON is nested too deeply") from None
        except ValueError:
            raise origin.error(number, "a number has too many digits") from None
        record = Record(values, line, number, origin)
        record.expect(values, "the line", dict)
        yield record


def write_record(values: dict[str, Any], stream: TextIO) -> None:
    line = json.dumps(values, ensure_ascii=False)
    stream.write(_ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n")
