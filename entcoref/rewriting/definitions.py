"""Terms that a text defines: *Acme Inc. ("Seller")*, *Patient: Ida Roy*, *Acme ("we" or "us")*.

A definition is stated, so it outweighs the model's links, which often mix a contract's parties.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from entcoref.document import Entity, Mention
from entcoref.rewriting import english
from entcoref.rewriting.fuller import is_modifier
from entcoref.rewriting.wording import FORMS, NOUNS, THIRD_PERSON, Form, Reference, Wording
from entcoref.text.lexicon import word_lists, word_set

_LEAD_INS = word_lists("en", "grammar")["defining"]
_NO_ROLES = word_lists("en", "speech")["headings"] - {"author"} | english.NEVER_POSSESSED
_TERM = r"[^\W\d_][\w&.-]*+(?:\s+[\w&.-]++){0,3}"
_BRACKETS = re.compile(r"\(([^()]{2,200})\)")
_QUOTED = re.compile(rf"[\"“'‘][\s*_]*({_TERM})[\s*_,]*[\"”'’]")
_UNQUOTED = re.compile(rf"(?:the|hereinafter(?:\s+the)?)\s+(?=[A-Z][a-z])({_TERM})")
_MEANS = re.compile(rf"{_QUOTED.pattern}[*_]*\s+(?:means|shall\s+mean|refers\s+to)\s+")
_FIELD = re.compile(
    r"(?:^[ \t>*+-]{0,8}|(?<=[\t|])|(?<=  |\| ))([A-Za-z]{3,20})(?: [Nn]ame)?\**:\**[ \t]+",
    re.MULTILINE,
)
_FIELD_END = re.compile(r"\**(?:[ \t]*(?:[\r\n(|]|\Z)|\t|  |,)")
_DESCRIBES = word_set("a an of whose having residing incorporated registered")
_PARTIES = "person", "per", "organization", "org", ""
_LONGEST_PARTY = 60  # words from a name to its term, with a description and an address


class Definition(NamedTuple):
    term: tuple[str, ...]  # as written
    name: Reference
    place: range  # where the term stands in its definition
    is_role: bool = False  # used in lower case, as *the patient* is


def with_terms(wording: Wording) -> list[Reference]:
    """The references, with each use of a term, and the pronouns after it, given to its name."""
    definitions = sorted([*_in_brackets(wording), *_by_verb(wording), *_roles(wording)], key=_end)
    if not definitions:
        return wording.references
    parties, defining = _parties(definitions), {at for each in definitions for at in each.place}
    uses = {
        span.start: _use(wording, span, parties[each.name])
        for span, each in _uses(wording, definitions)
    }
    found = list(uses.values())
    moved: dict[int, Reference | None] = {}  # for each chain, what its last noun has become
    for each in wording.references:
        if each.at in defining:
            continue
        use = uses.get(each.at) or uses.get(each.at + (wording.spellings[each.at] == "the"))
        if use and each.span.stop <= use.span.stop + (wording.after(use.span[-1])[:1] == ["'s"]):
            moved[each.key] = use if use.form in NOUNS else moved.get(each.key)
            continue
        if each.form in NOUNS:
            moved[each.key] = parties.get(each)
        party = moved.get(each.key) if each.form in NOUNS + THIRD_PERSON else None
        found.append(parties.get(each) or (replace(each, entity=party.entity) if party else each))
    return sorted(found, key=lambda each: (each.at, -each.span.stop))


def _end(definition: Definition) -> int:
    return max(definition.place.stop, definition.name.span.stop)


def _parties(definitions: list[Definition]) -> dict[Reference, Reference]:
    """Each name that has a term, in an entity that no unlike one of them shares."""
    parties, names = {}, dict[int, str]()
    for name in (each.name for each in definitions):
        entity = name.entity
        if names.setdefault(name.key, name.mention.text) != name.mention.text:
            entity = Entity(entity.id, (name.mention,), entity.type)
        parties[name] = replace(name, entity=entity)
    return parties


def _use(wording: Wording, span: range, name: Reference) -> Reference:
    start, end = wording.words[span.start].start, wording.words[span[-1]].end
    mention = Mention(start, end, wording.document.text[start:end], number=name.mention.number)
    form: Form = "we" if FORMS.get(wording.spellings[span.start]) == "we" else "nominal"
    return Reference(name.entity, mention, span, form, defined_as=name)


def _uses(wording: Wording, definitions: list[Definition]) -> Iterator[tuple[range, Definition]]:
    """Where each term stands, from its definition up to its next one."""
    waiting = definitions[::-1]
    terms: dict[str, dict[tuple[str, ...], Definition]] = defaultdict(dict)  # by their first word
    for at, word in enumerate(wording.spellings):
        while waiting and _end(waiting[-1]) <= at:
            first = (latest := waiting.pop()).term[0].lower()
            terms["we" if FORMS.get(first) == "we" else first][latest.term] = latest
        if FORMS.get(word) == "we":
            if terms["we"] and not wording.voices[at][1] and wording.written(at) != "US":
                yield range(at, at + 1), max(terms["we"].values(), key=_end)
        elif word in terms:
            longest_first = sorted(terms[word].values(), key=lambda each: -len(each.term))
            spans = ((_span(wording, at, each), each) for each in longest_first)
            yield from [(span, each) for span, each in spans if span][:1]


def _span(wording: Wording, at: int, definition: Definition) -> range | None:
    """The term with its article, unless it is quoted, a heading, or part of another phrase."""
    term, sentence = definition.term, wording.sentence(at)
    span, before = range(at, min(at + len(term), sentence.stop)), wording.before(at)[-1:]
    written = tuple(map(wording.written, span))
    has_article = before == ["the"] or (before == ["this"] and not definition.is_role)
    if definition.is_role:
        # *Patient denies pain*, but not *Contact us*, nor *the chair* that one sits on.
        found = [e for e in wording.references_at(at - has_article) if e.span.stop == span.stop]
        is_term = (has_article or bool(found and not before)) and all(map(_is_party, found))
    else:
        is_term = written == term or written == tuple(map(str.upper, term))
    following = "".join(wording.after(span[-1])[:1])
    is_heading = not any(map(str.isalpha, [*before, *wording.after(span[-1])[:2]]))
    is_quoted = before in (['"'], ["'"]) and following in ('"', "'")
    if not is_term or is_heading or is_quoted or following == ":":
        return None
    span = range(at - has_article, span.stop)
    # *the Customer* of *the Customer account*: the model's longer mention shows it.
    longer = (e for e in wording.references_at(span.start) if e.span.stop > span.stop)
    goes_on = following.isalpha() and following not in english.NEVER_POSSESSED and any(longer)
    return None if goes_on or is_modifier(wording, span, has_article) else span


def _in_brackets(wording: Wording) -> Iterator[Definition]:
    earliest = 0
    for found in _BRACKETS.finditer(wording.document.text):
        unquoted = _UNQUOTED.fullmatch(found[1])
        terms = [unquoted[1]] if unquoted else _QUOTED.findall(found[1])
        others = [] if unquoted else re.findall(r"\w+", _QUOTED.sub(" ", found[1]).lower())
        at, end = wording.index(found.start()), wording.index(found.end())
        if not terms or at == end or not _LEAD_INS.issuperset(others):
            continue
        first = max(wording.sentence(at).start, earliest, at - _LONGEST_PARTY)
        name, earliest = _name_before(wording, range(first, at)), end
        # *Ida Roy (the Treasurer)* is a term, and *Paris (the Louvre)* is none.
        if name and (not unquoted or _is_party(name)):
            yield from (each for term in terms for each in _defined(term, name, range(at, end)))


def _name_before(wording: Wording, stretch: range) -> Reference | None:
    """The name that ends this stretch, or the one whose description or address does."""
    nouns = [each for each in wording.references_in(stretch) if each.form in NOUNS]
    for each in reversed(nouns):
        if each.form == "name" and _is_party(each):
            rest = wording.spelt(range(each.at, stretch.stop))
            comma = rest.index(",") if "," in rest else len(rest)
            is_described = comma <= len(each.span) and not _DESCRIBES.isdisjoint(
                rest[comma + 1 :][:1]
            )
            has_address = rest[len(each.span) :][:1] == ["of"]
            if (is_described or has_address) and "between" not in rest:
                return each
    last = (e for e in nouns if {*wording.spelt(range(e.span.stop, stretch.stop))} <= {".", ","})
    # Not all of *Acme and Brill* for the term that follows Brill.
    whole = next((each for each in last if not _is_list(wording, each)), None)
    return whole if whole and whole.form == "name" else None


def _is_list(wording: Wording, noun: Reference) -> bool:
    return noun.mention.number == "plural" and "and" in wording.spelt(noun.span)


def _by_verb(wording: Wording) -> Iterator[Definition]:
    """*"Bank" means Brill Trust.*"""
    for found in _MEANS.finditer(wording.document.text):
        name = _name_at(wording, found.end())
        if name and wording.after(name.span[-1])[:1] in ([], ["."], [";"], [","]):
            yield from _defined(found[1], name, range(wording.index(found.start()), name.at))


def _roles(wording: Wording) -> Iterator[Definition]:
    """A form's fields. A label that is ever followed by other words is a speaker's."""
    text, fields = wording.document.text, defaultdict(list)
    for found in _FIELD.finditer(text):
        name = _name_at(wording, found.end())
        fits = name and _is_party(name) and _FIELD_END.match(text, name.mention.end)
        fields[found[1].lower()].append(
            Definition(
                (found[1].lower(),), name, range(wording.index(found.start()), name.at), True
            )
            if name and fits
            else None
        )
    for role, definitions in fields.items():
        if all(definitions) and role not in _NO_ROLES:
            yield from filter(None, definitions)


def _name_at(wording: Wording, offset: int) -> Reference | None:
    outermost = wording.references_at(wording.index(offset))[:1]
    return next((each for each in outermost if each.form == "name"), None)


def _defined(term: str, name: Reference, place: range) -> Iterator[Definition]:
    """Nothing for a word in lower case, which is a gloss, or for *Services* after one name."""
    words = tuple(re.findall(r"[\w&.]+|-", term.rstrip(".")))
    words = words[1:] if words[1:] and words[0].lower() == "the" else words
    form = FORMS.get(term.lower())
    is_plural = english.is_plural([each.lower() for each in words]) and not term.isupper()
    fits = not is_plural or words[-1] in name.mention.text or name.mention.number == "plural"
    if form == "we" or (not form and words[0][0].isupper() and fits):
        yield Definition(words, name, place)


def _is_party(name: Reference) -> bool:
    return (name.entity.type or "").lower() in _PARTIES
