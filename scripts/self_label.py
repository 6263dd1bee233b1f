"""Pronouns with a known antecedent, from raw English text, as a corpus to train on.

    python scripts/self_label.py data/novels/more/*.txt --out data/en_names-train.conllu

Where a name comes twice in a few sentences, a pronoun replaces the second (Kocijan and others
2019). A passage is kept if it has named someone else of that gender. Only the names and that
pronoun are marked, so train on it as a `partial` corpus.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import entcoref
from entcoref import Document, Entity
from entcoref.text.lexicon.pronouns import HE, SHE
from entcoref.text.lexicon.titles import SURE_TITLES, TITLES
from entcoref.text.segmenter import segment
from entcoref.training.gendered_words import FEMININE_NAMES, MASCULINE_NAMES

SENTENCES, WORDS = 3, 80  # the most in a passage
GIVEN = dict.fromkeys(MASCULINE_NAMES, "masculine") | dict.fromkeys(FEMININE_NAMES, "feminine")
PRONOUNS = dict.fromkeys(HE, "masculine") | dict.fromkeys(SHE, "feminine")
SUBJECT = {"masculine": "he", "feminine": "she"}
POSSESSIVE = {"masculine": "his", "feminine": "her"}
BEFORE_A_SUBJECT = {"but", "that", "when", "because", "while", "if", "though", "as", ";", "."}
AUXILIARIES = {"was", "had", "is", "has", "would", "could", "did", "might", "must", "will", "said"}


class Name(NamedTuple):
    words: range
    text: tuple[str, ...]
    gender: str | None


def people_of(words: Sequence[str]) -> dict[str, str | None]:
    """The words that name a person in this text, each with its gender if that is clear.

    A speaker's gender is that of the pronouns which follow the name, if most of them agree.
    """
    spoken = Counter(b for a, b in pairwise(words) if a == "said")
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for index, word in enumerate(words):
        if spoken[word] > 2:
            following = (PRONOUNS.get(each.lower()) for each in words[index + 1 : index + 8])
            votes[word].update([*filter(None, following)][:1])
    people: dict[str, str | None] = {b: GIVEN[a] for a, b in pairwise(words) if a in GIVEN}
    for word, counts in votes.items():
        people[word] = next((g for g, n in counts.items() if n > 0.65 * counts.total()), None)
    written = set(words)
    return {
        word: gender
        for word, gender in (people | GIVEN).items()
        if word.istitle() and len(word) > 2 and word.lower() not in written
    }


def names_in(words: Sequence[str], people: dict[str, str | None]) -> list[Name]:
    def title(index: int) -> str | None:
        word = words[index].lower().rstrip(".")
        return word if words[index].istitle() and word in SURE_TITLES else None

    def is_part(index: int) -> bool:
        follows_title = index > 0 and title(index - 1) and words[index].istitle()
        return bool(words[index] in people or title(index) or follows_title)

    names = []
    for is_name, group in groupby(range(len(words)), is_part):
        run = list(group)
        first, stop = run[0], run[-1] + 1
        if is_name and not title(stop - 1):
            gender = TITLES[word].gender if (word := title(first)) else people[words[first]]
            names.append(Name(range(first, stop), tuple(words[first:stop]), gender))
    return names


def second_mention(words: Sequence[str], names: Sequence[Name]) -> tuple[Name, str] | None:
    """A repeated name that has a rival, with any possessive mark, and the pronoun for it."""
    for a in names:
        if any(a.text != b.text and a.text[-1] in b.text for b in names):
            return None  # they may be one person, or two of a family
    for number, name in enumerate(names):
        earlier = {each.text for each in names[:number] if each.gender == name.gender}
        first, stop = name.words.start, name.words.stop
        if not name.gender or name.text not in earlier or len(earlier) < 2 or stop == len(words):
            continue
        before, after = words[first - 1].lower(), words[stop]
        if after in ("'s", "’s"):
            return name._replace(words=range(first, stop + 1)), POSSESSIVE[name.gender]
        if before in BEFORE_A_SUBJECT and (after in AUXILIARIES or after.endswith("ed")):
            return name, SUBJECT[name.gender]
    return None


def labelled(
    sentences: Sequence[Sequence[str]], names: Sequence[Name], second: Name, pronoun: str
) -> Document:
    at, rows, first = second.words.start, [], 0
    for sentence in sentences:
        rows.append(list(sentence))
        if 0 <= (place := at - first) < len(sentence):
            rows[-1][place : place + len(second.words)] = [pronoun if place else pronoun.title()]
        first += len(sentence)
    passage = Document.from_words(rows)
    chains = {second.text: [passage.mention([at], at)]}
    for name in names:
        if name.words.start < at:
            chains.setdefault(name.text, []).append(passage.mention(name.words))
    return passage.with_entities(Entity(n, tuple(each)) for n, each in enumerate(chains.values()))


def passages(document: Document) -> Iterator[Document]:
    """The shortest passage that ends at each sentence, where there is one. None overlap."""
    rows = [[w.text for w in document.words[s.first : s.stop]] for s in document.sentences]
    people, free = people_of([word.text for word in document.words]), 0
    for stop in range(1, len(rows) + 1):
        for first in reversed(range(max(stop - SENTENCES, free), stop)):
            words = [word for row in rows[first:stop] for word in row]
            if len(words) > WORDS:
                break
            names = names_in(words, people)
            if second := second_mention(words, names):
                yield labelled(rows[first:stop], names, *second)
                free = stop
                break


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("texts", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    texts = (segment(text) for path in arguments.texts for text in entcoref.read(path))
    found = [passage for text in texts for passage in passages(text)]
    entcoref.write((replace(each, id=str(n)) for n, each in enumerate(found)), arguments.out)
    print(f"{len(found):,} passages, {sum(len(each.words) for each in found):,} words")


if __name__ == "__main__":
    main()
