"""Tags in the languages that put the verb first: *lui dit-elle*, *sagte Anna*, *dijo*.

Such a tag may also stand inside its quotation, as an aside: *« Oui, dit-il, je viens. »*
"""

from typing import NamedTuple

from entcoref.cues.scene import NEAR, PAUSES, Phrase, Scene
from entcoref.cues.tokens import NARRATION
from entcoref.text.dashed import DASHES
from entcoref.text.lexicon import listed
from entcoref.text.lexicon.pronouns import spelling

_STOPS = *PAUSES, "?", "!", "...", "…"


class Tag(NamedTuple):
    subject: Phrase
    told: Phrase | None = None  # *lui* in *lui dit-elle*


def inverted_after(scene: Scene, narration: range) -> Tag | None:
    """At the start of this narration. After a pause, any verb in lower case will do."""
    at = narration.start + (scene.word(narration.start) in PAUSES)
    if not scene.lists.inverted or at >= narration.stop:
        return None
    has_pause = any(scene.word(at - back) in _STOPS for back in (1, 2))
    return _tag(scene, range(at, narration.stop), has_pause and scene.tokens[at].text.islower())


def inverted_before(scene: Scene, narration: range) -> Tag | None:
    """In a last sentence that leads into speech: *Da sagte Anna:*"""
    sentence = scene.sentences(narration)[-1]
    verbs = [at for at in sentence if scene.words[at] in scene.lists.verbs]
    if not (scene.lists.inverted and verbs and scene.words[sentence[-1]] in PAUSES):
        return None
    clause = range(max(sentence.start, verbs[-1] - NEAR), verbs[-1])
    has_subject = any(
        each.person and scene.words[each.head] not in scene.lists.clitics
        for each in scene.phrases(clause)
        if each.kind != "zero"
    )
    return None if has_subject else _tag(scene, range(verbs[-1], sentence.stop), False)


def asides(scene: Scene, quotation: range) -> dict[range, Tag]:
    """The tags inside this quotation, by their words. Each ends at the next pause."""
    found: dict[range, Tag] = {}
    if scene.words[quotation.start] not in scene.lists.asides:
        return found
    for at in quotation[2:]:
        if scene.words[at - 1] in _STOPS and scene.tokens[at].text.islower():
            rest = range(at, quotation.stop)
            if tag := _tag(scene, rest, False):
                after = range(max(tag.subject.head, at) + 1, rest.stop)
                ends = (i for i in after if scene.words[i] in (*_STOPS, ".", "»"))
                found[range(at, next(ends, rest.stop))] = tag
    return found


def own_aside(scene: Scene, quotation: range, depth: int) -> Tag | None:
    """The first aside that is not that of a quotation inside this one."""
    found = asides(scene, quotation)
    own = (found[each] for each in found if depth == 2 or scene.tokens[each[0]].inner == NARRATION)
    return next(own, None)


def has_unmarked_speech(scene: Scene) -> bool:
    """Whether a sentence opens with a dash or with *EGMONT.*, and yet is no quotation or turn.

    That is so where the text has lost its paragraph breaks, and then *I* may be anyone.
    """
    return bool(scene.lists.inverted) and any(
        token.text in DASHES or (token.text[2:].isupper() and scene.word(at + 1) == ".")
        for at, token in enumerate(scene.tokens)
        if token.opens_sentence and token.quotation == NARRATION and not token.label
    )


def _tag(scene: Scene, words: range, any_verb: bool) -> Tag | None:
    """The tag that these words begin with: clitics, a verb, perhaps adverbs, and the subject."""
    lists = scene.lists
    verb = next((at for at in words if scene.words[at] not in lists.clitics), words[-1])
    is_listed = scene.words[verb] in lists.verbs
    is_small = scene.words[verb] in listed("commonest", "function_words", language=scene.language)
    if not is_listed and (is_small or not any_verb or scene.starting(verb)):
        return None
    subject = _subject(scene, range(verb + 1, words.stop)[: NEAR if is_listed else 2])
    subject = subject or (_dropped(scene, range(words.start, verb + 1)) if is_listed else None)
    clitics = scene.phrases(range(words.start, verb))
    told = (p for p in clitics if p.kind != "zero" and scene.words[p.head] in lists.datives)
    return Tag(subject, next(told, None)) if subject else None


def _subject(scene: Scene, after: range) -> Phrase | None:
    """The first mention after a verb, unless something shows that it is not the subject."""
    lists = scene.lists
    for at in after:
        word = spelling(scene.words[at])
        if not word[:1].isalpha() or word in lists.towards:
            break
        overt = [each for each in scene.starting(at) if each.kind != "zero"]
        if overt and word in lists.inverted:
            return overt[-1]
        if overt and overt[0].kind != "pronoun":
            return overt[0] if overt[0].person or overt[0].kind == "name" else None
        if word in lists.prepositions | lists.conjunctions | lists.continuations:
            break
    return None


def _dropped(scene: Scene, words: range) -> Phrase | None:
    """A zero by the verb that ends these words, or a mention that the verb itself stands for."""
    near = scene.phrases(range(max(words.start - 1, 0), words.stop))
    return next((p for p in near if p.kind == "zero" or p.first == p.last == words[-1]), None)
