"""The hand-built features of `features`. Each is a small whole number: one of VALUES categories."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from entcoref.document import Document, Mention, Syntax
from entcoref.encoder.subwords import key_of
from entcoref.text.lexicon import pronouns

FEATURES, VALUES = 36, 127
NEAREST, NAMESAKES = 60, 4  # candidates: the last mentions, and the last ones with the same head
LEMMAS = 1 << 16  # rows that a head's lemma is hashed into
CONTENT = 8  # content words of a mention that are compared

KINDS = 7
NAME, DEFINITE, OTHER_NOMINAL, PARTICIPANT, THIRD_PERSON, OTHER_PRONOUN, ZERO = range(KINDS)
ANIMATE, INANIMATE = 1, 2
ROLES = ("nsubj", "obj", "iobj", "obl", "nmod:poss", "nmod", "appos", "compound", "conj", "root")
NUMBERS, GENDERS = ("Sing", "Plur"), ("Masc", "Fem", "Neut")


class Facts(NamedTuple):
    """What the parse says of a mention. 0 is unknown in number, gender, animacy and person."""

    kind: int
    number: int
    gender: int
    animacy: int
    person: int
    role: int
    opening: int  # a pronoun's form, or the determiner, or the first word's part of speech
    lemma: int
    string: int
    first: int
    last: int
    head: int
    parent: int
    sentence: int
    speaker: int


class Table:
    """A document's mentions, and each one's entity as it stood once the mention had joined it."""

    def __init__(self, document: Document, mentions: Sequence[Mention], animacy: np.ndarray):
        rows = [_facts(document, mention, animacy) for mention in mentions]
        self._facts = np.array(rows, np.int64).reshape(-1, len(Facts._fields)).T
        self._content = np.array([_content(document, each) for each in mentions], np.int64)
        self._genre = key_of(document.genre) if document.genre else 0
        self._rows = rows
        # Size, number, gender, animacy, and the latest mention that is no pronoun.
        self._entity = np.array(
            [(1, each.number, each.gender, each.animacy, i) for i, each in enumerate(rows)]
        )

    def candidates(self) -> list[np.ndarray]:
        """For each mention, the earlier ones that it is compared with, the closest first."""
        namesakes: dict[int, list[int]] = defaultdict(list)
        found = []
        for index, facts in enumerate(self._rows):
            near = range(index - 1, max(index - NEAREST, 0) - 1, -1)
            same = namesakes[facts.lemma]
            far = [each for each in reversed(same[-NAMESAKES:]) if each not in near]
            found.append(np.array([*near, *far], int))
            same.append(index)
        return found

    def join(self, anaphor: int, latest: int) -> None:
        """Record that a mention follows `latest` in its entity."""
        own, before = self._entity[anaphor], self._entity[latest]
        own[0] += before[0]
        own[1:4] = np.where(own[1:4], own[1:4], before[1:4])
        if self._rows[anaphor].kind >= PARTICIPANT:
            own[4] = before[4]

    def same_head(self, anaphors: np.ndarray, antecedents: np.ndarray) -> np.ndarray:
        lemma = self._facts[Facts._fields.index("lemma")]
        return lemma[anaphors] == lemma[antecedents]

    def features(self, anaphors: np.ndarray, antecedents: np.ndarray) -> np.ndarray:
        """A row for each pair. The first two columns are the kinds of its mentions."""
        a, b = Facts(*self._facts[:, anaphors]), Facts(*self._facts[:, antecedents])
        size, number, gender, animacy, noun = self._entity[antecedents].T
        named = Facts(*self._facts[:, noun])
        ours, theirs = self._content[anaphors], self._content[antecedents]
        same_head, same_string = a.lemma == b.lemma, a.string == b.string
        sentences = _scale(a.sentence - b.sentence)
        inclusion = 3 * _included(ours, theirs) + _included(theirs, ours)
        speaker = _agreement(a.speaker, b.speaker)
        columns: list[Any] = [
            *(a.kind, b.kind),
            # The anaphor, and the antecedent.
            *(a.opening, a.role, _scale(a.last - a.first), 3 * a.number + a.animacy),
            *(b.opening, b.role, _scale(b.last - b.first), 3 * b.number + b.animacy),
            # The pair.
            *(_agreement(a.number, b.number), _agreement(a.gender, b.gender)),
            *(_agreement(a.animacy, b.animacy), 16 * speaker + 4 * a.person + b.person),
            *(sentences, _scale(anaphors - antecedents), _scale(a.first - b.last)),
            *(same_string, same_head, inclusion, 9 * (same_head * 1 + same_string) + inclusion),
            12 * (same_head * 1 + same_string) + sentences,
            np.where(same_head, a.opening + 1, 0),
            (b.first <= a.first) & (a.last <= b.last),  # i-within-i
            np.where(a.parent == b.head, a.role + 1, 0),  # apposition, among others
            np.where(b.parent == a.head, b.role + 1, 0),  # a predicate and its subject
            np.where(a.parent == b.parent, a.role + 1, 0),  # arguments of one verb
            11 * np.minimum(sentences, 3) + b.role,
            # The antecedent's entity, and the document.
            *(_scale(size), _agreement(a.number, number), _agreement(a.gender, gender)),
            *(_agreement(a.animacy, animacy), a.lemma == named.lemma),
            *(_included(ours, self._content[noun]), 12 * np.minimum(_scale(size), 5) + sentences),
            np.full(len(anaphors), self._genre),
        ]
        return (np.column_stack(columns) % VALUES).astype(np.uint8)


def head_of(document: Document, mention: Mention) -> int:
    """The first word whose parent lies outside the mention, where no head is given."""
    if mention.head is not None:
        return mention.head
    outward = (i for i in mention.words if _syntax(document, i).parent not in mention.words)
    return next(outward, mention.words[0])


def lemma_of(document: Document, index: int) -> int:
    lemma = _syntax(document, index).lemma
    return key_of((document.words[index].text if lemma == "_" else lemma).lower())


def _facts(document: Document, mention: Mention, animacies: np.ndarray) -> Facts:
    head = head_of(document, mention)
    syntax, opening = _syntax(document, head), _syntax(document, mention.words[0])
    feats = dict(each.partition("=")[::2] for each in syntax.feats.split("|"))
    form, lemma = pronouns.spelling(document.words[head].text), lemma_of(document, head)
    person = _category(feats.get("Person"), ("1", "2", "3"))
    animacy = int(animacies[lemma % LEMMAS])
    if document.words[head].empty:
        kind = ZERO
    elif syntax.upos in ("PRON", "DET"):
        kind = (OTHER_PRONOUN, PARTICIPANT, PARTICIPANT, THIRD_PERSON)[person]
        animacy = ANIMATE * (form in pronouns.ANIMATE) + INANIMATE * (form in pronouns.INANIMATE)
    elif syntax.upos == "PROPN":
        kind = NAME
    else:
        definite = any(each in opening.feats for each in ("=Def", "PronType=Dem", "Poss=Yes"))
        kind = DEFINITE if definite else OTHER_NOMINAL
    closed = opening.upos in ("PRON", "DET")
    coordinated = any(
        _syntax(document, each)[3:5] == (head, "conj") for each in mention.words if each > head
    )
    speaker = document.sentences[mention.sentence].speaker
    return Facts(
        kind=kind,
        number=_category("Plur" if coordinated else feats.get("Number"), NUMBERS),
        gender=_category(feats.get("Gender"), GENDERS),
        animacy=animacy,
        person=person,
        role=_category(syntax.deprel, ROLES) or _category(syntax.deprel.split(":")[0], ROLES),
        opening=key_of(document.words[mention.words[0]].text.lower() if closed else opening.upos),
        lemma=lemma,
        string=key_of(" ".join(mention.text.lower().split())),
        first=mention.words[0],
        last=mention.words[-1],
        head=head,
        parent=-1 - head if syntax.parent is None else syntax.parent,
        sentence=mention.sentence,
        speaker=key_of(speaker) if speaker else 0,
    )


def _content(document: Document, mention: Mention) -> list[int]:
    content = ("NOUN", "PROPN", "ADJ", "NUM", "VERB")
    words = [each for each in mention.words if _syntax(document, each).upos in content][:CONTENT]
    return [lemma_of(document, each) for each in words] + [0] * (CONTENT - len(words))


def _syntax(document: Document, index: int) -> Syntax:
    return document.words[index].syntax or Syntax()


def _category(value: str | None, known: Sequence[str]) -> int:
    return known.index(value) + 1 if value in known else 0


def _agreement(ours: np.ndarray | int, theirs: np.ndarray | int) -> np.ndarray:
    """0 for a clash, 1 where one is unknown, 2 for agreement."""
    return np.where(np.minimum(ours, theirs) == 0, 1, 2 * (ours == theirs))


def _included(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Whether none (0), some (1) or all (2) of our content words are among theirs."""
    shared = (ours[:, :, None] == theirs[:, None]).any(-1) & (ours != 0)
    return shared.any(-1) * (1 + (shared | (ours == 0)).all(-1))


def _scale(count: np.ndarray | int) -> np.ndarray:
    return np.searchsorted([0, 1, 2, 3, 4, 6, 9, 15, 31, 63, 127], count)
