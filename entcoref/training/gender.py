"""Counterfactual training data: an English document with its genders exchanged."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from entcoref.document import Document, Entity, Mention
from entcoref.text.lexicon.pronouns import SHE
from entcoref.training import gendered_words as known

_PRONOUNS = {"he": "she", "him": "her", "his": "her", "himself": "herself"}
_PRONOUNS |= {"she": "he", "her": "him", "hers": "his", "herself": "himself"}
# Throughout, a gender is a bool: True is feminine.
LISTED = {name.lower(): False for name in known.MASCULINE_NAMES}
LISTED |= {name.lower(): True for name in known.FEMININE_NAMES}
DETERMINERS = ("the", "a", "an", "my", "your", "his", "our", "their")
POSSESSIVE_MARKS = ("'s", "’s", "'", "’")


def swap_gender(document: Document, rng: random.Random, one_side: bool = False) -> Document:
    """Exchange masculine and feminine pronouns, nouns, titles and first names.

    Only `Word.text` changes, so the annotation still holds word for word. `Document.text`, the
    offsets, `Mention.text` and the lemmas stay those of the original. `rng` draws the new names.

    With `one_side`, only the entities that are mentioned once change, or only the rest. In a
    Winograd schema that makes gender the clue, which it otherwise never is.
    """
    clues = Clues(document)
    changes = clues.pronouns_and_nouns() | clues.first_names(rng)
    if one_side:
        lone = {i for e in document.entities if len(e.mentions) == 1 for i in e.mentions[0].words}
        side = rng.random() < 0.5
        changes = {index: text for index, text in changes.items() if (index in lone) == side}
    words = list(document.words)
    for index, text in changes.items():
        words[index] = words[index]._replace(text=cased_like(words[index].text, text))
    return replace(document, words=tuple(words))


class Clues:
    """What a document's words and annotation say about gender."""

    def __init__(self, document: Document) -> None:
        self.words = document.words
        self.lower = [word.text.lower() for word in self.words] + [""]
        self.people = [e for e in document.entities if e.type in (None, "person", "animal")]
        self.things = [e for e in document.entities if e.type not in (None, "person", "animal")]
        self.last_words = {sentence.stop - 1 for sentence in document.sentences}
        self.longer_starts = {
            mention.words[0]
            for entity in document.entities
            for mention in entity.mentions
            if len(mention.words) > 1
        }
        self.capitalised_inside = {
            self.lower[i]
            for i in range(1, len(self.words))
            if self.words[i].text[:1].isupper()
            and self.lower[i - 1][:1].isalpha()
            and i - 1 not in self.last_words
        }
        # Where a sentence starts, a capital shows a name if it goes on into one: *Milt Dale*.
        written = {word.text for word in self.words}
        self.capitalised_inside |= {
            self.lower[i]
            for i in self.longer_starts
            if self.lower[i] not in written
            and self.words[i + 1].text.istitle()
            and self.lower[i + 1] in self.capitalised_inside
        }
        # Or if it is a whole mention of someone who is called *he* or *she*.
        self.capitalised_inside |= {
            self.lower[mention.words[0]]
            for entity in self.people
            if any(self.lower[self.head(each)] in _PRONOUNS for each in entity.mentions)
            for mention in entity.mentions
            if len(mention.words) == 1 and self.lower[mention.words[0]] not in written
        }

    def pronouns_and_nouns(self) -> dict[int, str]:
        """The counterpart of each gendered word, by its index. A ship stays *she*."""
        of_things = {self.head(m) for entity in self.things for m in entity.mentions}
        of_people = {self.head(m) for entity in self.people for m in entity.mentions}
        changes = {}
        for index, word in enumerate(self.lower):
            if index in of_things and index not in of_people:
                continue
            if word in _PRONOUNS:
                changes[index] = self._pronoun(index)
            elif word in known.COUNTERPARTS:
                is_title = self.words[index].text[0].isupper() and self.is_name(index + 1)
                if is_title and word in known.BEFORE_A_NAME:
                    changes[index] = known.BEFORE_A_NAME[word]
                elif is_title or index in of_people or word not in known.AMBIGUOUS_NOUNS:
                    changes[index] = known.COUNTERPARTS[word]
        return changes

    def first_names(self, rng: random.Random) -> dict[int, str]:
        """A new name for each first name, by its index: the same wherever the old one stands."""
        genders: dict[int, bool | None] = {}  # None: a surname, which stays
        for entity in self.people:
            genders |= self._name_genders(entity)
        # The same name elsewhere, as in *Ada and Charles* or *the Ada Lovelace Prize*.
        seen = {self.lower[i]: gender for i, gender in genders.items() if gender is not None}
        for index, word in enumerate(self.lower):
            is_known = word in LISTED or (word in seen and not self.is_name(index - 1))
            if is_known and index not in genders and self.is_name(index):
                genders[index] = seen.get(word, LISTED.get(word))

        pools = {True: known.MASCULINE_NAMES, False: known.FEMININE_NAMES}
        present = set(self.lower)
        fresh = {gender: fresh_names(pool, present, rng) for gender, pool in pools.items()}
        chosen: dict[tuple[str, bool], str] = {}
        changes = {}
        for index, gender in genders.items():
            if gender is not None:
                key = self.lower[index], gender
                if key not in chosen:
                    chosen[key] = next(fresh[gender])
                changes[index] = chosen[key]
        return changes

    def _pronoun(self, index: int) -> str:
        word = self.lower[index]
        if word == "her" and self._owns_what_follows(index):
            return "his"
        if word == "his" and not self._owns_what_follows(index):
            return "hers"
        return _PRONOUNS[word]

    def _owns_what_follows(self, index: int) -> bool:
        syntax = self.words[index].syntax
        if syntax and syntax.deprel != "_":
            first_of_two = "Poss=Yes" in syntax.feats and syntax.deprel == "conj"  # his or her
            return syntax.deprel == "nmod:poss" or (first_of_two and self.lower[index] == "her")
        if index in self.longer_starts and self.lower[index + 1] not in ("and", "or", ","):
            return True
        if index in self.last_words:
            return False
        following = self.lower[index + 1]
        return following[:1].isalnum() and following not in known.NEVER_POSSESSED

    def _name_genders(self, entity: Entity) -> dict[int, bool | None]:
        """The gender of each word of this entity's names. Its pronouns overrule the list."""
        names = [name for mention in entity.mentions if (name := self.name(mention))]
        if not names:
            return {}
        gender = self.gender(entity, names)
        if gender is None:
            gender = next((LISTED[w] for n in names if (w := self.lower[n[0]]) in LISTED), None)
        if gender is None:
            return {}
        firsts = {self.lower[name[0]] for name in names if len(name) > 1}
        surnames = {
            self.lower[name[-1]]
            for name in names
            if len(name) > 1 or self.title_before(name) in known.SURNAME_TITLES
        }
        # Many surnames are men's first names (Henry James), and few are women's (Miss Emma).
        surnames = {word for word in surnames - firsts if not (gender and LISTED.get(word))}
        result: dict[int, bool | None] = {}
        for name in names:
            for index in name:
                word = self.lower[index]
                is_first = word in firsts or index == name[0] or LISTED.get(word) == gender
                is_initial = len(word.rstrip(".")) == 1
                result[index] = gender if is_first and not is_initial else None
                if word in surnames:
                    result[index] = None
        return result

    def gender(self, entity: Entity, names: list[range]) -> bool | None:
        """By the entity's pronouns or, if it has none, by its titles and nouns."""
        heads = [self.lower[self.head(mention)] for mention in entity.mentions]
        votes = Counter(word in SHE for word in heads if word in _PRONOUNS)
        if not votes:
            nouns = heads + [self.title_before(name) for name in names]
            votes = Counter(w in known.FEMININE_NOUNS for w in nouns if w in known.COUNTERPARTS)
        return votes.most_common(1)[0][0] if votes else None

    def name(self, mention: Mention) -> range:
        """The words of the name, less its titles, if that is what the mention is built around."""
        head = self.head(mention)
        if not self.is_name(head):
            return range(0)
        first, stop = head, head + 1
        while first > mention.words[0] and self.is_name(first - 1):
            first -= 1
        while stop <= mention.words[-1] and self.is_name(stop):
            stop += 1
        if self.lower[first - 1] in DETERMINERS and self.lower[first] not in LISTED:
            return range(0)  # the Italian, our NASA Administrator
        return range(first, stop)

    def head(self, mention: Mention) -> int:
        """Without an annotated head: the last word before anything that modifies from behind."""
        if mention.head is not None:
            return mention.head
        head = mention.words[0]
        for index in mention.words[1:]:
            if self.lower[index] in (",", "(") or self.lower[index] in known.NEVER_POSSESSED:
                break
            if self.lower[index] not in POSSESSIVE_MARKS:
                head = index
        return head

    def title_before(self, name: range) -> str:
        return self.lower[name[0] - 1].rstrip(".")

    def is_name(self, index: int) -> bool:
        word = self.lower[index]
        if not word or not self.words[index].text[0].isupper():
            return False
        if word in known.COUNTERPARTS or word.rstrip(".") in known.NO_NAMES:
            return False
        syntax = self.words[index].syntax
        if syntax and syntax.upos != "_":
            return syntax.upos == "PROPN"
        return word in LISTED or (
            word in self.capitalised_inside and word not in known.NEVER_POSSESSED
        )


def fresh_names(pool: tuple[str, ...], present: set[str], rng: random.Random) -> Iterator[str]:
    """Names that the document does not have, none twice until all are used."""
    unused = [name for name in pool if name.lower() not in present] or list(pool)
    while True:
        yield from rng.sample(unused, len(unused))


def cased_like(old: str, new: str) -> str:
    """`new` in capitals, or with a capital, where `old` is."""
    if old.isupper():
        return new.upper()
    return new[0].upper() + new[1:] if old[0].isupper() else new
