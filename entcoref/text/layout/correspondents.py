"""The people in a mail header: `"Whitlock, Dana" <dana@example.com>; Omar Reyes`.

`email.utils.getaddresses` gives no offsets, and takes a name without an address for an address.
"""

import re
from typing import NamedTuple

from entcoref.text.layout.passages import Label
from entcoref.text.layout.senders import MOST_WORDS, key_of, spoken, trimmed
from entcoref.text.lexicon.names import usual_gender

MOST_KNOWN = 256  # names and addresses whose person is remembered
ADDRESS = re.compile(r"\w[\w.+'-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_ITEM = re.compile(r"""(?:"[^"]{0,120}"|<[^<>,;]*>|\([^()]*\)|[^,;])+""")
_AFTER_NAME = re.compile(r"[<\[(/@]| on behalf of | via ")
_COMMENT = re.compile(r"\(([^()@]+)\)")
_IN_TWO_PARTS = re.compile(r"([a-z]{2,})[._](?:[a-z][._])?([a-z']{2,})@")


class Correspondent(NamedTuple):
    """Their labels, which have no person yet, and all that they may be known by."""

    labels: list[Label]
    aliases: list[str]


def correspondents(text: str, at: int, single: bool = False) -> list[Correspondent]:
    """Those in a field's value, which starts at `at`. A `From:` has a `single` one."""
    spans: list[tuple[int, int]] = []
    for item in _ITEM.finditer(text):
        family = text[slice(*spans[-1])].strip() if spans else ""
        if family and text[item.start() - 1] == "," and _goes_on(family, item[0], text, single):
            spans[-1] = spans[-1][0], item.end()
        else:
            spans.append(item.span())
    found = (_correspondent(text[start:end], at + start) for start, end in spans)
    return [each for each in found if each.labels][: 1 if single else None]


def identify(person: Correspondent, known: dict[str, str]) -> str:
    """Their key: the one that any of their names or addresses has had, or else the first."""
    key = next((known[each] for each in person.aliases if each in known), person.aliases[0])
    for alias in person.aliases:
        known.pop(alias, None)
        known[alias] = key
    for alias in list(known)[:-MOST_KNOWN]:
        del known[alias]
    return key


def _goes_on(family: str, given: str, text: str, single: bool) -> bool:
    """Whether a comma parts a surname from a given name, and not one person from the next."""
    if re.search(r'[@<",]', family) or ADDRESS.match(given.strip()) or not given.strip():
        return False
    if single or ";" in text:
        return len(family.split()) <= 3 and family.lower() != family
    words = _AFTER_NAME.split(given)[0].split()
    is_given = len(words) == 1 or (len(words) == 2 and len(words[1].rstrip(".")) == 1)
    is_pair = usual_gender(family.lower()) and text.count(",") == 1 and "<" not in given
    return len(family.split()) == 1 and is_given and not is_pair


def _correspondent(text: str, at: int) -> Correspondent:
    addresses = list(ADDRESS.finditer(text))
    labels, aliases = [], []
    end = min([len(text), *(each.start() for each in addresses[:1])])
    if cut := _AFTER_NAME.search(text, 0, end):
        end = cut.start()
    start, end = trimmed(text, 0, end)
    if not text[start:end].strip() and (comment := _COMMENT.search(text)):  # a@example.org (Ada)
        start, end = comment.span(1)
    name = text[start:end]
    if any(map(str.isalpha, name)) and len(name.split()) <= MOST_WORDS + 1 and ":" not in name:
        labels.append(Label(at + start, at + end, "", spoken(name)))
        aliases.append(key_of(name))
    for address in addresses[:1]:
        labels.append(Label(at + address.start(), at + address.end(), "", ""))
        if parts := _IN_TWO_PARTS.match(address[0].lower()):
            aliases.append(" ".join(parts.groups()))
        aliases.append(address[0].lower())
    return Correspondent(sorted(labels), aliases)
