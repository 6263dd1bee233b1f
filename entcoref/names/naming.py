"""What an entity's mentions say about it: its best name, its gender and its animacy."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile
from typing import Literal, cast

from entcoref.document import Document, Entity, Kind, Mention
from entcoref.names.bare import (
    LEADING_WORDS,
    OPENING_ARTICLES,
    POSSESSIVE,
    is_bare_name,
    is_broken,
    only_describes,
    trimmed,
    without_address,
    without_stray_marks,
)
from entcoref.names.gender import gender_of
from entcoref.text.languages import base_language
from entcoref.text.lexicon.normal import normal_form
from entcoref.text.lexicon.pronouns import Gender, Pronouns, pronouns_of, spelling
from entcoref.text.phrases import phrase

Animacy = Literal["animate", "inanimate"]

SHORT = 6  # words; a longer mention is a description, not a label
_USUAL = 3  # how many times commoner a titled name must be, to outweigh a fuller one
_RARE = 20  # how many times commoner a name must be, for a word before it to be in doubt
_CANDIDATES = 50  # the commonest spellings of a name that are compared with each other

# Markdown in a plain string, whose marks are words. A mention may stop inside a link.
_MARKUP = re.compile(
    r"\]\([^()\s]*+\)?|\[(?=[^][]*+(?:\]\(|$))|\*\*+|~~|(?<!\S)[*`](?=\w)|(?<=\w\w)[*`](?!\w)"
)
_CLAUSE = re.compile(r"[,;:(—–!?]|--| (?:who|whom|whose|which|that|where|qui|que|dont) ")


def worded(mention: Mention, document: Document) -> Mention:
    """The mention, knowing its words where its text holds more than those, and its language."""
    if (language := base_language(document.language)) not in (None, "en"):
        mention = replace(mention, _language=language)
    if mention.text.isalnum():
        return mention
    words = phrase(document.text, document.words, mention.words)
    if _MARKUP.search(words) and (plain := _MARKUP.sub("", words).strip()):
        words = plain
    return mention if words == mention.text else replace(mention, _wording=words)


def wording(mention: Mention) -> str:
    """What a mention says: *Ada Lovelace* for `Ada **Lovelace`."""
    return mention._wording or mention.text


def representative(mentions: Sequence[Mention]) -> Mention:
    """The mention that says best what an entity is: a whole name, or else a short noun phrase."""
    by_kind: dict[Kind, list[Mention]] = {}
    for mention in mentions:
        by_kind.setdefault(kind_of(mention), []).append(mention)
    if "name" in by_kind:
        return _best_name(by_kind["name"], by_kind.get("nominal", []))
    if "nominal" in by_kind:
        return min(by_kind["nominal"], key=lambda mention: _flaws(normal_form(wording(mention))))
    return by_kind.get("pronoun", mentions)[0]


def name(entity: Entity) -> str:
    """The bare name in the representative or in another mention; or else the representative."""
    if entity._name:
        return entity._name
    best, names = entity.representative, bare_names(entity)
    commonest = (each for each, _ in Counter(names.values()).most_common(1))
    return names.get(id(best)) or next(commonest, " ".join(wording(best).split()))


def aliases(entity: Entity) -> tuple[str, ...]:
    """The bare names, commonest first."""
    return tuple(each for each, _ in Counter(bare_names(entity).values()).most_common())


def bare_names(entity: Entity) -> dict[int, str]:
    """The bare name in each mention that has one, by the mention's `id`."""
    may_be_person = not entity.type or animacy(entity) == "animate"
    names = {}
    for mention in entity.mentions:
        if (kind := kind_of(mention)) not in ("name", "nominal"):
            continue
        text = bare = trimmed(wording(mention))
        if may_be_person and mention.number != "plural":
            bare = without_address(text, is_person=kind == "name" and bool(entity.type))
        if bare and (kind == "name" or bare != text):
            names[id(mention)] = bare
    # The mark is the name's own if a thing is always *Macy's*.
    if may_be_person or len(names) < 2 or not all(map(POSSESSIVE.search, names.values())):
        names = {key: POSSESSIVE.sub("", text) or text for key, text in names.items()}
    # Capitals that come of a heading, a turn's label or a shout make no other name.
    usual = {text.upper(): text for text in reversed(names.values()) if not text.isupper()}
    return {key: usual.get(text, text) for key, text in names.items()}


def kind_of(mention: Mention) -> Kind:
    """A mention's kind, told from its spelling if the source did not give one."""
    if mention.kind:
        return mention.kind
    if not mention.text:
        return "zero"
    known = pronouns_of(mention._language).all
    if spelling(mention.text) in known and mention.text not in ("US", "IT", "WHO"):
        return "pronoun"
    words = POSSESSIVE.sub("", _CLAUSE.split(normal_form(wording(mention)), maxsplit=1)[0]).split()
    while words and words[0].lower() in OPENING_ARTICLES:
        del words[0]
    return "name" if words and is_bare_name(words) else "nominal"


def gender(mentions: Sequence[Mention]) -> Gender | None:
    """The gender of most of the pronouns. None if no pronoun shows one, or on a tie."""
    return cast(Gender | None, gender_of(pronoun_genders(mentions)))


def pronoun_genders(mentions: Sequence[Mention]) -> Counter[str]:
    """How many of the pronouns show each gender."""
    return Counter(filter(None, (known.genders.get(word) for word, known in _pronouns(mentions))))


def animacy(entity: Entity) -> Animacy | None:
    """Whether an entity is a person or an animal: by its type, or else by its pronouns."""
    if entity.type:
        return "animate" if entity.type.lower() in ("person", "per", "animal") else "inanimate"
    lead = sum(
        (word in known.animate) - (word in known.inanimate)
        for word, known in _pronouns(entity.mentions)
    )
    return None if lead == 0 else "animate" if lead > 0 else "inanimate"


def _pronouns(mentions: Sequence[Mention]) -> list[tuple[str, Pronouns]]:
    """Each with the pronouns of its language."""
    return [
        (spelling(m.text), pronouns_of(m._language)) for m in mentions if kind_of(m) == "pronoun"
    ]


def _best_name(mentions: list[Mention], nominals: list[Mention]) -> Mention:
    """The name that the most mentions are a part of, so that one wrong link cannot win."""
    texts = [without_stray_marks(normal_form(wording(mention))) for mention in mentions]
    counts = Counter(texts)
    common = dict(counts.most_common(_CANDIDATES))
    words = {text: re.findall(r"\w+", POSSESSIVE.sub("", text).lower()) for text in common}
    parts = {text: _name_parts(words[text]) for text in common}
    phrases = {normal_form(wording(mention)) for mention in nominals}
    stems = {text: POSSESSIVE.sub("", text) for text in phrases.union(counts)}
    spellings = set(stems.values())
    bare = {text: is_bare_name(_mid_sentence(stems[text], spellings).split()) for text in common}
    bare = {text: bare[text] and without_address(text) == text for text in common}
    usual = next(iter(common))
    for text in common.keys() - {usual}:  # a mention that ran on, or a word that came once
        is_rare = counts[usual] >= _RARE * counts[text]
        bare[text] &= not is_broken(text) and not (is_rare and only_describes(text, usual))
    # *Mrs. Bennet* is more than *Bennet*.
    titled = [text for text in common if len(parts[text]) == 1 and " " in stems[text]]

    def rank(text: str) -> tuple[object, ...]:
        too_long, possessive = _flaws(text)
        support = sum(count for other, count in common.items() if parts[other] <= {*words[text]})
        plain = not text.isupper()
        return -too_long, bare[text], support, not possessive, text in titled, plain, counts[text]

    fullest = max(common, key=rank)
    # Of *Tom Cruise* and *Actor Tom Cruise*, the whole name is the one that is in common use.
    rivals = [text for text in common if len(parts[text]) > 1 and parts[text] < parts[fullest]]
    # A family shares its surname, so one stray *Elizabeth Bennet* must not rename *Mr. Bennet*.
    first = sum(count for text, count in common.items() if words[text][:1] == words[fullest][:1])
    rivals += [text for text in titled if counts[text] >= _USUAL * first]
    whole = [text for text in rivals if bare[text] and not any(_flaws(text))]
    best = max([fullest, *whole], key=counts.__getitem__)
    found = (mention for mention, text in zip(mentions, texts, strict=True) if text == best)
    return min(found, key=lambda m: without_stray_marks(wording(m)).strip("_") != wording(m))


def _mid_sentence(name: str, spellings: set[str]) -> str:
    """A name without a capital that it owes to its place: *Poor Joan*, beside *poor Joan*."""
    first, _, rest = name.partition(" ")
    lowered = f"{first.lower()} {rest}"
    return (
        lowered if lowered in spellings and first.lower().rstrip(".") not in LEADING_WORDS else name
    )


def _name_parts(words: list[str]) -> set[str]:
    """The words after the titles. The last is never one: *Mr. King*."""
    return {*dropwhile(LEADING_WORDS.__contains__, words[:-1]), *words[-1:]} - {"the"}


def _flaws(text: str) -> tuple[int, bool]:
    """Why a mention makes a poor label: its length if it is long or has a clause, and its *'s*."""
    length = len(text.split())
    return length if length > SHORT or _CLAUSE.search(text) else 0, bool(POSSESSIVE.search(text))
