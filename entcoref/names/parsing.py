"""Finding the name in a phrase, and taking it apart."""

import re
from functools import lru_cache
from typing import NamedTuple

from entcoref.names import spelling
from entcoref.names.bare import REGION
from entcoref.names.people import Name, name_in, titled
from entcoref.text.lexicon import word_lists, word_set
from entcoref.text.lexicon.names import usual_gender
from entcoref.text.lexicon.titles import SURE_TITLES, TITLES

MAX_NAME = 1_000  # characters

LEGAL_FORMS = word_set(
    "inc incorporated corp corporation co company ltd limited llc llp lp plc gmbh ag sa nv bv"
)
# Nouns that say what kind of body a name is of. Its short form does without them.
BODIES = word_set(
    """agency airlines airways association bank club college corporation company enterprises fc
    foundation group holdings industries institute international laboratories labs motor motors
    partners pictures records studios systems technologies university"""
)
# With those, the nouns that name nothing when they stand alone, as *the Court* does.
KINDS = BODIES | word_set(
    """academy act administration agreement airport board center centre church city commission
    committee council country county court department government hospital hotel house island library
    ministry museum nation office organisation organization park party republic river school state
    station storm hurricane union war"""
)
_GENERATIONS = {"jr": "jr", "junior": "jr", "sr": "sr", "senior": "sr"}
_GENERATIONS |= {each: each for each in word_set("ii iii iv vi vii viii ix xii xiii xiv xv xvi")}
_SPELT_OUT = {"st": "saint", "mt": "mount", "ft": "fort", "&": "and", "dept": "department"}
_PARTICLES = word_set("de del della des di du da la le van von der den bin ibn al el y & - .")
_IN_A_PERSONS_NAME = _PARTICLES | word_set("of the and")
_IN_A_NAME = _IN_A_PERSONS_NAME | word_set("for on upon with to a / : @ 's ’s ' ’")
_BEFORE_A_QUALIFIER = word_set("( in at")
_ARTICLES = word_set("le la les el los las")  # with a capital, they are part of a name
_ADDRESSES = word_lists("en", "cues")["addresses"] - {"god"}
_BEFORE_A_GIVEN_NAME = word_lists("en", "cues")["given_titles"] | {
    word for word, title in TITLES.items() if title.gender and not title.group and word != "ms"
}
_OFFICES = word_set("chair chairman chancellor justice mayor minister president secretary speaker")
_DETERMINERS = word_lists("en", "grammar")["determiners"] | {"most", "many"}
_ENDS_A_PHRASE = spelling.FUNCTION_WORDS | word_set(", ( ; : — –")
_ENDS_A_PHRASE |= word_lists("en", "grammar")["prepositions"]
_DIRECTIONS = word_set("north south east west downtown")
_TOKEN = re.compile(r"['’]s\b|(?<=s)['’](?= \w)|\w+(?:[-.&'’](?!s\b)\w+)*[+#]*|[^\s\"“”‘’']")
_POSSESSIVES = "'s", "’s", "'", "’"


class ProperName(NamedTuple):
    text: str  # as it is written, without the words around it
    key: str  # what its spellings share: no title, legal form or qualifier
    qualifier: str = ""  # what tells it from a namesake: *Paris, Texas* and *Tom Reed Jr.*
    person: Name | None = None  # its parts, if it was read as a person's


@lru_cache(maxsize=1 << 14)
def parse(text: str, is_person: bool) -> ProperName | None:
    """The whole of a text as a name. None for what anyone may be called, such as *the Doctor*."""
    return _of_person(text) if is_person else _of_thing(text)


def person_in(name: str) -> Name | None:
    """The title and the parts of a character's name. None for an epithet: *the Dodger*.

    It is read as the resolver reads a story, where *M.* is a title and *Little* no given name.
    """
    found = parse(name, is_person=True)
    is_epithet = " " in name and name.partition(" ")[0].lower() in _DETERMINERS
    if not found or not found.person or is_epithet:
        return None
    if name.upper() == name.lower():  # a script without capitals
        return found.person
    words = [word.capitalize() for word in str(found.person).split()]
    return name_in(words, len(words) - 1)


@lru_cache(maxsize=1 << 14)
def name_within(phrase: str, is_person: bool) -> str | None:
    """The name of what a noun phrase refers to: *Marie Curie* in *the physicist Marie Curie*.

    None if it only mentions one, as *Curie's daughter* and *a friend of Curie* do.
    """
    found = list(_TOKEN.finditer(phrase))
    tokens = [each[0] for each in found]
    begin = 0
    while tokens[begin + 1 :] and tokens[begin + 1] != "." and _is_determiner(tokens[begin]):
        begin += 1
    # The head of a noun phrase is its last word before any preposition, comma or clause.
    head = begin
    while tokens[head + 1 :] and tokens[head + 1] not in _ENDS_A_PHRASE:
        head += 1
    while head > begin and (tokens[head] in _POSSESSIVES or not tokens[head][0].isalnum()):
        head -= 1
    if not tokens or tokens[head].islower():
        return None
    first, last = _start(tokens, begin, head, is_person), _end(tokens, head, is_person)
    name = phrase[found[first].start() : found[last].end()]
    if tokens[last + 1 : last + 2] == ["."] and _is_abbreviation(tokens[last]):
        name += "."
    name += ")" * (name.count("(") > name.count(")"))
    if sum(map(name.count, '"“”')) % 2:
        name = re.sub('["“”]', "", name)
    return name if name != name.lower() else None


def needs_title(name: Name) -> bool:
    """Whether only its title tells it from a given name: *Queen Anne*, but not *Mr. James*."""
    return (
        name.title in _BEFORE_A_GIVEN_NAME
        and not name.parts[1:]
        and bool(usual_gender(name.parts[0]))
    )


def untitled(name: ProperName) -> ProperName:
    """*Ann Holt* of *US President Ann Holt*. *Dr. Holt* and *Mrs. Tom Holt* need their titles."""
    words = name.text.split()
    for at in range(len(words) - 1, 0, -1) if name.person and name.person.parts[1:] else ():
        rest = parse(" ".join(words[at:]), is_person=True)
        if rest and rest.person and name.person and rest.key == name.key:
            return rest if rest.person.gender == name.person.gender else name
    return name


def without_owner(name: str) -> str:
    """*Pygmalion*, of *Shaw's Pygmalion*."""
    return re.split(r"['’]s |s['’] ", name)[-1]


def _is_determiner(token: str) -> bool:
    return token.lower() in _DETERMINERS or token in _ARTICLES


def _start(tokens: list[str], begin: int, head: int, is_person: bool) -> int:
    first = head
    for at in range(head - 1, begin - 1, -1):
        token = tokens[at]
        is_number = token[0].isdigit()  # *1st Battalion*, but *13 Iraqis*
        has_capital = token != token.lower()
        if has_capital or (not is_person and (is_number or REGION.fullmatch(token))):
            first = at
        elif token not in _PARTICLES and (is_person or token not in _POSSESSIVES):
            break
    return first


def _end(tokens: list[str], head: int, is_person: bool) -> int:
    """A name goes on over *of* and the like to further capitals, and then over one qualifier."""
    joiners = _IN_A_PERSONS_NAME if is_person else _IN_A_NAME
    last, is_qualified = head, False
    for at, token in enumerate(tokens[head + 1 :], head + 1):
        if is_person and is_qualified:
            return at if token.lower() in _GENERATIONS else last
        if token[0].isupper() or (token.isdigit() and at == last + 1):
            last = at
        elif not is_qualified and (
            token == "," or (token in _BEFORE_A_QUALIFIER and not is_person)
        ):
            is_qualified = True
        elif token not in joiners:
            break
    return last


def _is_abbreviation(token: str) -> bool:
    return "." in token or token.lower() in ("inc", "corp", "co", "ltd", "jr", "sr", "bros")


def _of_thing(text: str) -> ProperName | None:
    name, *rest = re.split(r", | \(| in | at ", text, maxsplit=1)
    words, qualifier = spelling.key(name).split(), spelling.key("".join(rest))
    if qualifier in LEGAL_FORMS:  # Harlow, Inc.
        qualifier = ""
    if len(words) == 1 and not qualifier and (words[0] in KINDS or words[0] in _DIRECTIONS):
        return None
    while words[1:] and (words[-1] in LEGAL_FORMS or words[-1] in ("&", "and")):
        del words[-1]
    key = " ".join(_SPELT_OUT.get(word, word) for word in words)
    return ProperName(text, key, qualifier) if key else None


def _of_person(text: str) -> ProperName | None:
    words = spelling.words_of(text)
    generation = _GENERATIONS.get(words[-1], "") if words[1:] else ""
    words = _from_last_title(words[: -1 if generation else None])
    if "of" in words[2:] and "of" not in words[:2]:  # *Ann Holt of Corvo*, but not *Joan of Arc*
        named = words[: words.index("of")]
        words = words if _is_anyones(named) else named
    if not words or _is_anyones(words):
        return None
    is_owned = "s" in words[1:] and without_owner(text) != text
    if is_owned or "of" in words or "and" in words:  # someone's work, an office, or several people
        return ProperName(text, " ".join(words), generation)
    person = titled(words) if words[0] in SURE_TITLES else Name("", tuple(words))
    key = str(person) if needs_title(person) else " ".join(person.parts)
    return ProperName(text, key, generation, person)


def _is_anyones(words: list[str]) -> bool:
    """*Doctor*, *Mom* and *Mr. Vice President* are no names, but *Mr. King* is one."""
    *before, last = words
    if not before:
        return last in TITLES or last in _ADDRESSES or last in _OFFICES
    return last in _OFFICES and not usual_gender(before[0])


def _from_last_title(words: list[str]) -> list[str]:
    """Without what stands before a title or follows an office: *former US President Ann Holt*."""
    for at in range(len(words) - 2, 0, -1):
        before = words[at - 1]
        if usual_gender(before) or before in TITLES:
            continue
        follows_office = words[0] in TITLES and "of" in words[: at - 1]
        if words[at] in SURE_TITLES or (follows_office and usual_gender(words[at])):
            return words[at:]
    return words
