"""The names that a mention may be known by in a list."""

import re

from entcoref.document import Document, Mention
from entcoref.lexicon.titles import SURE_TITLES, TITLES
from entcoref.linking.entries import MAX_NAME
from entcoref.names import spelling

_TOKEN = re.compile(r"['’]s\b|\w+(?:[-.&'’](?!s\b)\w+)*[+#]*|\S")
_ARTICLES = {"the", "le", "la", "les", "el", "los", "las"}
_JOINERS = {"of", "the", "for", "de", "del", "du", "da", "la", "van", "von", "der", "&", "-", "."}
_CONJUNCTIONS = {"and", "or", "et", "ou", "y"}
_AFTER_A_NAME = {",", "(", "who", "which", "that", "whose"}
TITLE_GENDERS = {spelling.key(title): TITLES[title].gender for title in SURE_TITLES}


def proper_keys(mention: Mention, document: Document, person: bool) -> list[str]:
    """The keys to look up: the whole mention, then any name in it, barer and barer.

    A pronoun or a common noun has none.
    """
    if mention.kind in ("pronoun", "zero") or len(mention.text) > MAX_NAME:
        return []
    found = list(_TOKEN.finditer(mention.text))
    tokens = [each[0] for each in found]
    begin = int(len(tokens) > 1 and tokens[0].lower() in _ARTICLES)
    whole = spelling.key(mention.text)
    if not whole:
        return []
    if mention.kind != "name":
        # The capital of one word alone may be only that of its sentence.
        is_plain = whole in spelling.FUNCTION_WORDS or mention.kind == "nominal"
        if len(tokens) == 1 and is_plain and not (len(whole) > 1 and mention.text.isupper()):
            return []
        if not any(token[0].isupper() for token in tokens[begin:]):
            return []

    head = begin
    if mention.head is not None:
        at = document.words[mention.head].start - mention.start
        head = next((n for n, each in enumerate(found) if each.end() > at), begin)
    keys = [whole]
    for joined in (True, False) if person else (True,):
        first, stop = _name_around(tokens, begin, head, joined)
        after = [token.lower() for token in tokens[stop:]]
        is_subject = mention.head is not None or not after or after[0] in _AFTER_A_NAME
        is_ordinary = mention.kind == "nominal" and stop == 1  # Water from the well
        if first < stop and is_subject and not is_ordinary and not _is_list(mention, tokens[stop:]):
            keys.append(spelling.key(mention.text[found[first].start() : found[stop - 1].end()]))
    if person and len(keys) > 1:
        keys.append(_without_titles(keys[-1]))
    return [key for key in keys if key]


def _name_around(tokens: list[str], begin: int, head: int, joined: bool) -> tuple[int, int]:
    """The capitalised words at the head, or straight after it: *the physicist Marie Curie*."""
    first = head + (not tokens[head][0].isupper())
    if first == len(tokens) or not tokens[first][0].isupper():
        return 0, 0
    stop = first + 1
    while first > begin and (tokens[first - 1][0].isupper() or tokens[first - 1] == "."):
        first -= 1
    for index in range(stop, len(tokens)):
        if tokens[index][0].isupper() or (index == stop and tokens[index].isdigit()):
            stop = index + 1
        elif tokens[index] not in _JOINERS or (not joined and tokens[index] in ("of", "for")):
            break
    return first, stop


def _is_list(mention: Mention, rest: list[str]) -> bool:
    """Whether the name is only the first of several: *Ada, Mary and Charles*."""
    if mention.number == "plural":
        return not _CONJUNCTIONS.isdisjoint(rest)
    word = next((token for token in rest if token != "," and not token[0].isupper()), None)
    return word in _CONJUNCTIONS


def _without_titles(key: str) -> str:
    parts = key.split()
    while len(parts) > 1 and parts[0] in TITLE_GENDERS:
        del parts[0]
    return " ".join(parts)
