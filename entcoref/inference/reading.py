"""One document on its way through the engine, and the document that comes out."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import jax
import numpy as np

from entcoref.architectures.base import NONE
from entcoref.cues.cast import Cast
from entcoref.document import Document, Entity, Mention, Quotation, Syntax, Word, text_order
from entcoref.encoder.products import true_f32
from entcoref.encoder.windows import Window, windows_of
from entcoref.errors import FormatError
from entcoref.inference.deciding import Found
from entcoref.inference.encoding import Encoded
from entcoref.inference.engine import Engine
from entcoref.inference.follower import Follower
from entcoref.inference.identities import Outcome, Spoken
from entcoref.inference.language import Conventions, LanguageCheck
from entcoref.inference.plurals import with_split_antecedents
from entcoref.inference.proposals import propose
from entcoref.inference.withholding import Withholding
from entcoref.names.naming import worded
from entcoref.representation.annotation import Marked, Outline, spans_of
from entcoref.representation.mentions import KINDS, NOMINAL, NUMBERS, TYPES, Spans
from entcoref.text.prose import Prose
from entcoref.text.segmenter import Placer, laid_out

Shape = tuple[Sequence[int], int]  # a mention's words, and its head


class Reading:
    def __init__(
        self,
        engine: Engine,
        source: str | Document,
        gold: bool,
        add_zeros: bool,
        check: LanguageCheck,
        cast: Cast | None = None,
        style: str | None = None,
    ) -> None:
        if not isinstance(source, str | Document):
            raise FormatError(f"expected a string or a Document, not {type(source).__name__}")
        model, document = engine.model, Document(source) if isinstance(source, str) else source
        if isinstance(document.source, Prose) and not (gold and document.entities):
            document = replace(document, words=(), sentences=())  # Markdown is raw text too
        if gold and not document.words and document.text.strip():
            raise FormatError(f"{document.id}: raw text has no gold mentions; give annotated input")
        if document.words and not document.sentences:
            raise FormatError(f"{document.id}: has words but no sentences; use Document.from_words")
        prose = document.source.text if isinstance(document.source, Prose) else None
        known, language = model.config.language, check(prose or document.text, document.language)
        self.conventions = Conventions(model.config, style, document.language)
        if not document.words:  # by the model's rules unless told otherwise, as in a stream
            document = replace(document, language=document.language or known)
            add_zeros = True
        elif add_zeros:
            document = _with_graph(document)
        document, passages, labels = laid_out(document)
        self._layout = Placer(passages, labels)
        document = replace(document, language=language)
        _check_pins(document, cast)
        self._model, self._gold, self._add_zeros = model, gold, add_zeros
        self._outline = Outline(document)
        self._found: list[Found] = []
        self._marked: list[Marked] = []  # what was proposed for the window that is being read
        self._given: list[Mention] = []
        self._windows = windows_of(document, model.pretrained.subwords, model.config.encoder)
        self.size = len(document.words)
        self.follower, self.withholding = Follower.if_needed(model, cast), Withholding()
        self._sentences = iter(document.sentences)
        self._merges: list[tuple[int, int]] = []
        self._quotations: list[Spoken] = []

    def next_window(self) -> Window | None:
        return next(self._windows, None)

    def propose(self, encoded: Encoded) -> Spans:
        """The spans to decide on. Only with gold mentions is the annotation looked at."""
        window, outline = encoded.window, self._outline
        while self.follower and len(self.follower.context.waiting) < len(window.starts):
            sentence = next(self._sentences)
            overt = [
                w for w in outline.document.words[sentence.first : sentence.stop] if not w.empty
            ]
            layout = self._layout.take(overt)
            self.follower.add(overt, sentence.new_paragraph, sentence.speaker, *layout)
        if self._gold:
            self._marked = outline.marked_in(window)
            return spans_of(self._marked, window)
        empties = [
            (each.anchor - window.first_word, each.zero) for each in outline.empties_in(window)
        ]
        indices = outline.overt[window.first_word : window.stop_word]
        words = {index: outline.document.words[index] for index in indices}
        scores = self.follower.pooled(encoded.scores()) if self.follower else encoded.scores()
        spans = propose(
            self._model, scores, add_zeros=self._add_zeros, empties=empties, words=words
        )
        return self.follower.with_known(spans, window) if self.follower else spans

    def record(self, found: Found, outcome: Outcome | None) -> None:
        self._found.append(found)
        if outcome:
            self._merges += outcome.merges
            self._quotations += outcome.quotations
        if self._gold:
            self._given += [self._marked[index].mention for index in found.candidate]

    def finish(self) -> Document:
        """A new document with the entities that were found."""
        self._quotations += self.follower.finish() if self.follower else []
        if not any(len(found.head) for found in self._found):
            return self._quoted(replace(self._outline.document, entities=()), {})
        found = jax.tree.map(lambda *parts: np.concatenate(parts), *self._found)
        document, shapes = self._shapes(found)
        final: dict[int, int] = {}  # what each absorbed entity has become in the end
        if found.decision is None:
            linker, decoding = self._model.network.linker, self._model.config.decoding
            unscored = list(_mentions(document, shapes, found, found.presence))
            with true_f32():
                labels, scores = linker.cluster(found.mentions, unscored, document, decoding)
        else:
            absorbed, entities = found.decision.absorbed.tolist(), found.decision.entity.tolist()
            merges = [pair for pair in zip(absorbed, entities, strict=True) if pair[0] != NONE]
            for gone, into in reversed(self._merges + merges):
                final[gone] = final.get(into, into)
            labels = [final.get(entity, entity) for entity in entities]
            scores = found.decision.score * found.presence
        members: dict[int, list[Mention]] = defaultdict(list)
        votes: dict[int, list[int]] = defaultdict(list)
        mentions = _mentions(document, shapes, found, np.asarray(scores))
        traits = found.traits.kind.tolist(), found.traits.type.tolist()
        for label, mention, kind, type in zip(labels, mentions, *traits, strict=True):
            if label != NONE:
                members[label].append(mention)
                votes[label] += [type] * (2 if kind <= NOMINAL else 1)
        if self._gold or self._outline.empties:
            # A discontinuous mention, or a zero that ends a sentence, is decided out of its turn.
            ordered = {label: sorted(each, key=text_order) for label, each in members.items()}
            members = dict(sorted(ordered.items(), key=lambda pair: text_order(pair[1][0])))
        made = {
            label: Entity(number, tuple(members[label]), TYPES[_commonest(votes[label])])
            for number, label in enumerate(members)
        }
        for label, role in self.follower.links().items() if self.follower else ():
            if label in made:
                made[label] = replace(made[label], link=role.id, _name=next(iter(role.names), None))
        if self.follower and self.follower.language == "en":
            made = dict(
                zip(made, with_split_antecedents(list(made.values()), document.text), strict=True)
            )
        document = replace(document, entities=tuple(made.values()))
        return self._quoted(
            document, made | {gone: made[into] for gone, into in final.items() if into in made}
        )

    def _quoted(self, document: Document, entities: dict[int, Entity]) -> Document:
        cast = self.follower.cast if self.follower else Cast()
        linked = {entity.link: entity for entity in document.entities}

        def speaker(spoken: Spoken) -> Entity | None:
            """One whom the cast makes speak may have had their first mention only later."""
            if role := cast.speaker_of(spoken.start, spoken.end):
                return linked.get(role.id)
            return None if spoken.speaker is None else entities[spoken.speaker]

        quotations = (
            Quotation(
                each.start,
                each.end,
                document.text[each.start : each.end],
                speaker(each),
                None if each.addressee is None else entities[each.addressee],
                round(each.score, 4),
            )
            for each in sorted(self._quotations, key=lambda each: each.start)
        )
        return replace(document, quotations=tuple(quotations))

    def _shapes(self, found: Found) -> tuple[Document, list[Shape]]:
        """The document with the zeros that were added, and each mention's words and head in it."""
        document, overt = self._outline.document, self._outline.overt
        rows = list(zip(*(column.tolist() for column in found[1:5]), strict=True))
        if self._gold:
            return document, [
                (given.words, _head_of(given, overt[head], zero))
                for given, (head, _, _, zero) in zip(self._given, rows, strict=True)
            ]
        empties = {empty[:2]: empty.word for empty in self._outline.empties}
        added = {
            overt[head]: overt[verb]
            for head, _, verb, zero in rows
            if zero and (head, zero) not in empties
        }
        moved: Callable[[int], int] = int
        if added:
            document, moved = _with_zeros(document, added)
        shapes: list[Shape] = []
        for head, first, last, zero in rows:
            if zero:
                given = empties.get((head, zero))
                index = moved(overt[head]) - 1 if given is None else moved(given)
                shapes.append(((index,), index))
            else:
                words = range(moved(overt[first]), moved(overt[last]) + 1)
                shapes.append((words, moved(overt[head])))
        return document, shapes


def _check_pins(document: Document, cast: Cast | None) -> None:
    for start, end, id in [*cast.pins, *cast.speeches] if cast else ():
        if end > len(document.text) or document.text[start:end].isspace():
            raise FormatError(
                f"{document.id} has no words at [{start}, {end}], which the cast gives "
                f"to {id!r}; was it made for another text?"
            )


def _mentions(
    document: Document, shapes: list[Shape], found: Found, scores: np.ndarray
) -> Iterator[Mention]:
    columns = scores.tolist(), found.traits.kind.tolist(), found.traits.number.tolist()
    firsts = [sentence.first for sentence in document.sentences]
    for (words, head), score, kind, number in zip(shapes, *columns, strict=True):
        start, end = document.words[words[0]].start, document.words[words[-1]].end
        sentence = bisect_right(firsts, words[0]) - 1
        traits: Any = round(score, 4), KINDS[kind], NUMBERS[number]
        mention = Mention(
            start, end, document.text[start:end], tuple(words), head, sentence, *traits
        )
        yield worded(mention, document)


def _head_of(given: Mention, found: int, zero: int) -> int:
    if given.head is not None:
        return given.head
    return given.words[0] if zero else found


def _commonest(votes: list[int]) -> int:
    return votes[0] if len(votes) <= 2 else Counter(votes).most_common(1)[0][0]


def _with_zeros(document: Document, verbs: dict[int, int]) -> tuple[Document, Callable[[int], int]]:
    """Put an empty node before each word in `verbs`. Also gives each old word's new index."""
    anchors = sorted(verbs)

    def moved(index: int) -> int:
        return index + bisect_right(anchors, index)

    def follow(parent: int | None) -> int | None:
        return None if parent is None else moved(parent)

    words = []
    for index, word in enumerate(document.words):
        if index in verbs:
            subject = Syntax(upos="PRON", deps=((moved(verbs[index]), "nsubj"),))
            words.append(Word("_", word.start, word.start, empty=True, syntax=subject))
        if syntax := word.syntax:
            deps = tuple((follow(parent), relation) for parent, relation in syntax.deps)
            word = word._replace(syntax=syntax._replace(parent=follow(syntax.parent), deps=deps))
        words.append(word)
    sentences = tuple(
        each._replace(
            first=each.first + bisect_left(anchors, each.first),
            stop=each.stop + bisect_left(anchors, each.stop),
        )
        for each in document.sentences
    )
    return replace(document, words=tuple(words), sentences=sentences), moved


def _with_graph(document: Document) -> Document:
    """Copy the tree to DEPS even if no zero is found here: a later document's will need that."""
    if any(word.syntax and word.syntax.deps for word in document.words):
        return document
    words = (
        word._replace(syntax=syntax._replace(deps=((syntax.parent, syntax.deprel),)))
        if (syntax := word.syntax) and syntax.deprel != "_"
        else word
        for word in document.words
    )
    return replace(document, words=tuple(words))
