"""A text about an organisation as the organisation would write it: *Kerr Mills grew. We hired.*"""

from dataclasses import replace
from itertools import pairwise
from random import Random

from entcoref.document import Document, Mention
from entcoref.evaluation.length import stretch
from entcoref.text.lexicon.pronouns import SPEAKER, WE
from entcoref.training.gender import POSSESSIVE_MARKS, Clues
from entcoref.training.variations.editing import Edit, edited
from entcoref.training.variations.quoting import quoted_words
from entcoref.training.variations.wordlists import ADVERBS, PLURAL_VERBS, PREPOSITIONS, is_past

_PRONOUNS = {"its": "our", "their": "our", "them": "us"}
_PRONOUNS |= dict.fromkeys(("itself", "themselves"), "ourselves")
_LONGEST_SUBJECT = 5  # words
PASSAGE = 5  # sentences


def as_we(document: Document, rng: Random) -> Document:
    """The document in the voice of its main organisation.

    Few whole documents allow that. Failing it, this gives a passage that does, as a text of its own
    without speakers, and failing that the document as it is.
    """
    if (whole := _in_own_voice(document)) is not document:
        return whole
    starts = {
        one.sentence
        for entity in document.entities
        for one, other in pairwise(entity.mentions)
        if (entity.type, one.kind) == ("organization", "name")
        and other.sentence - one.sentence < PASSAGE
    }
    quoted = quoted_words(document)
    for start in rng.sample(sorted(starts), len(starts)):
        if document.sentences[start].first not in quoted:
            passage = stretch(document, start, start + PASSAGE)
            unspoken = tuple(each._replace(speaker=None) for each in passage.sentences)
            passage = replace(passage, sentences=unspoken)
            if (voiced := _in_own_voice(passage)) is not passage:
                return voiced
    return document


def _in_own_voice(document: Document) -> Document:
    """Put the text's main organisation in the first person, once it has been named.

    That is the first one to be mentioned, and no other may be mentioned as often. The document is
    unchanged if it has a speaker or a first person of its own, or if one of the organisation's
    pronouns cannot be changed for certain. Quotations stay as they are.
    """
    bodies = [entity for entity in document.entities if entity.type == "organization"]
    if not bodies or any(sentence.speaker for sentence in document.sentences):
        return document
    clues, quoted, (body, *others) = Clues(document), quoted_words(document), bodies
    own = {word.text for index, word in enumerate(document.words) if index not in quoted}
    if {word.lower() for word in own - {"US"}} & {*SPEAKER, *WE}:
        return document
    first, *later = body.mentions
    if first.kind != "name" or any(len(each.mentions) >= len(body.mentions) for each in others):
        return document
    edits: list[Edit] = []
    for mention in later:
        is_inside = edits and mention.words[0] < edits[-1].stop
        if mention.sentence == first.sentence or mention.words[0] in quoted or is_inside:
            continue
        changes = _first_person(mention, clues)
        if not changes and mention.kind == "pronoun":
            return document
        edits += changes
    return edited(document, edits)


def _first_person(mention: Mention, clues: Clues) -> list[Edit]:
    """The edits to a mention and its verb, or none if its role in the sentence is not plain."""
    first, stop = mention.words[0], mention.words[-1] + 1
    opens = first == 0 or first - 1 in clues.last_words
    word = clues.lower[first] if stop == first + 1 else ""

    def pronoun(text: str) -> Edit:
        return Edit(first, stop, text.capitalize() if opens else text, None, ("pronoun", "plural"))

    if word in _PRONOUNS:
        return [pronoun(_PRONOUNS[word])]
    if word == "it" and clues.lower[first - 1] in PREPOSITIONS:
        return [pronoun("us")]
    if word not in ("it", "they") and not (opens and stop - first <= _LONGEST_SUBJECT):
        return []
    if clues.lower[stop - 1] in POSSESSIVE_MARKS:
        return [pronoun("our")]
    at = stop + (clues.lower[stop] in ADVERBS)
    verb = clues.lower[at]
    end = min((index for index in clues.last_words if index >= at), default=at)
    for word_before, other in pairwise(clues.lower[at:end]):
        if word_before in ("and", "but") and PLURAL_VERBS.get(other, other) != other:
            return []  # a second verb, which may or may not have this subject
    if verb in PLURAL_VERBS:
        return [pronoun("we"), Edit(at, at + 1, PLURAL_VERBS[verb])]
    return [pronoun("we")] if word == "they" or is_past(verb) else []
