"""Where no name may stand, however sure the link is."""

import re
from collections.abc import Sequence
from itertools import takewhile

from entcoref.rewriting import english
from entcoref.rewriting.labels import NATIONALITY, Label
from entcoref.rewriting.wording import Reference, Wording
from entcoref.text.lexicon import word_lists
from entcoref.text.lexicon.names import usual_gender

_WORDS = word_lists("en", "grammar")
_ARTICLES = "a", "an", "the"
# Code that nothing marks as such: `print(it)`, `it[0]`, `it = 3`, `/it/`.
_CODE_BEFORE = re.compile(r"(?:\w[(\[]|[/\\$@#=])$")
_CODE_AFTER = re.compile(r"[(/\\]|\[(?!\d+\])| ?[-+]?=")


def must_stay(wording: Wording, reference: Reference, label: Label) -> bool:
    index = reference.at
    before, word, after = wording.before(index), wording.spellings[index], wording.after(index)
    return (
        english.is_fixed_phrase(before, word, after)
        or (word == "it" and english.is_impersonal(after))
        or _is_identified(wording, index, label)
        or _is_in_code(wording, index)
        or index in wording.link_labels
    )


def _is_identified(wording: Wording, index: int, label: Label) -> bool:
    """Whether the sentence says or asks who this is: *Is he Mark Benson?*, *Her name is Ida*."""
    previous, after = "".join(wording.before(index)[-1:]), wording.after(index)
    if after[:1] and after[0] in _WORDS["name_nouns"]:
        if previous in english.COPULAS:  # what is her name?
            return True
        index, after = index + 1, after[1:]
    link = [*takewhile(_may_link, after)]
    is_linked = not english.COPULAS.isdisjoint([previous, *link])
    if previous == "n't":
        is_linked |= not english.COPULAS.isdisjoint(wording.before(index)[-2:])
    if not is_linked and previous not in _WORDS["naming_verbs"]:
        return False
    if is_linked and link[-1:] in (["called"], ["named"]) and "what" in wording.before(index):
        return True
    rest = range(index + len(link) + 1, wording.sentence(index).stop)
    if rest and wording.spellings[rest.start] == '"':
        rest = rest[1:]
    return _begins_with_name(wording, rest) or _repeats(wording.spelt(rest[:16]), label)


def _may_link(word: str) -> bool:
    """The words between subject and name in *he may well have been known as Ben*."""
    links = word in english.AUXILIARIES or word in english.COPULAS or english.is_adverb(word)
    is_name = word.endswith("ly") and usual_gender(word)  # Emily
    return (links and not is_name) or word in _WORDS["naming_verbs"] or word in ("as", "well")


def _begins_with_name(wording: Wording, rest: range) -> bool:
    name = [*takewhile(lambda at: wording.written(at)[0].isupper(), rest)]
    if not name or wording.spellings[rest.start] == "i":
        return False
    owns = wording.after(name[-1])[:1] in (["'s"], ["-"])
    is_adjective = len(name) == 1 and NATIONALITY.fullmatch(wording.written(rest.start))
    is_marked = any(each.form == "name" for each in wording.references_at(rest.start))
    return not owns and (is_marked or not is_adjective)


def _repeats(words: Sequence[str], label: Label) -> bool:
    """Whether the replacement would give *the kettle is a kettle*."""
    said, meant = ([w for w in each if w not in _ARTICLES] for each in (words, label.words))
    return said[: len(meant)] == meant and said[len(meant) : len(meant) + 1] != ["'s"]


def _is_in_code(wording: Wording, index: int) -> bool:
    text, word = wording.document.text, wording.words[index]
    before = _CODE_BEFORE.search(text, max(word.start - 2, 0), word.start)
    return bool(before or _CODE_AFTER.match(text, word.end))
