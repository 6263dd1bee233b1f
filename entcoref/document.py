"""Documents, their mentions and their entities: where readers, models and scorers meet."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from entcoref.errors import FormatError

if TYPE_CHECKING:
    from entcoref.rewriting.chunks import Chunk
    from entcoref.rewriting.edit import Edit

Kind = Literal["name", "nominal", "pronoun", "zero"]
Number = Literal["singular", "plural"]
Mode = Literal["pronouns", "standalone"]


class Syntax(NamedTuple):
    """A word's Universal Dependencies annotation. A parent is an index into `Document.words`."""

    lemma: str = "_"
    upos: str = "_"
    feats: str = "_"
    parent: int | None = None
    deprel: str = "_"
    deps: tuple[tuple[int | None, str], ...] = ()  # enhanced (parent, relation); None is the root


class Word(NamedTuple):
    """A syntactic word. `text` can differ from the document's: French *du* is *de* and *le*."""

    text: str
    start: int
    end: int
    empty: bool = False  # an empty node, such as a dropped subject: `start` equals `end`
    syntax: Syntax | None = None
    id: str | None = None  # the ID column, for a word that was read from CoNLL-U


class Sentence(NamedTuple):
    """The words `Document.words[first:stop]`."""

    first: int
    stop: int
    speaker: str | None = None
    id: str | None = None
    new_paragraph: bool = False


@dataclass(frozen=True, slots=True)
class Mention:
    """A stretch of text that refers to something. `text` is `Document.text[start:end]`."""

    start: int
    end: int
    text: str
    words: tuple[int, ...] = ()  # indices into `Document.words`, with gaps if discontinuous
    head: int | None = None  # one of `words`; None where the source gives no heads
    sentence: int = 0
    score: float | None = None
    kind: Kind | None = None
    number: Number | None = None
    attributes: Mapping[str, str] | None = field(default=None, compare=False, repr=False)
    # Its words alone, where `text` also holds a gap, markup or a page's foot: `naming.worded`.
    _wording: str | None = field(default=None, compare=False, repr=False, kw_only=True)
    # Its document's, unless that is English: one spelling is two pronouns in two languages.
    _language: str | None = field(default=None, compare=False, repr=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class Entity:
    """The mentions of one thing, in the order of the text."""

    id: int
    mentions: tuple[Mention, ...]
    type: str | None = None
    link: str | None = None
    # What a plural with split antecedents stands for. Comparing or showing them could never end.
    members: tuple[Entity, ...] = field(default=(), compare=False, repr=False)
    _name: str | None = field(default=None, compare=False, repr=False, kw_only=True)  # a cast's

    @property
    def representative(self) -> Mention:
        """The mention that says best what this is: a whole name where there is one."""
        from entcoref.names.naming import representative

        return representative(self.mentions)

    @property
    def name(self) -> str:
        """The words of the representative mention on one line; of a name, the bare name."""
        from entcoref.names.naming import name

        return name(self)

    @property
    def aliases(self) -> tuple[str, ...]:
        """Its names as written, commonest first."""
        from entcoref.names.naming import aliases

        return aliases(self)

    @property
    def gender(self) -> str | None:
        """The gender of the pronouns used for it. It is never guessed from a name."""
        from entcoref.names.naming import gender

        return gender(self.mentions)

    @property
    def animacy(self) -> str | None:
        """`animate`, `inanimate`, or None where nothing shows which."""
        from entcoref.names.naming import animacy

        return animacy(self)


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Quotation:
    """Speech, with its quotation marks. `text` is `Document.text[start:end]`."""

    start: int
    end: int
    text: str
    speaker: Entity | None = None
    addressee: Entity | None = None
    score: float | None = None

    def _values(self) -> dict[str, Any]:
        """With ids for the entities: a novel's speaker has thousands of mentions."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {key: each.id if isinstance(each, Entity) else each for key, each in values.items()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Quotation) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash((self.start, self.end))

    def __repr__(self) -> str:
        return f"Quotation({', '.join(f'{key}={each!r}' for key, each in self._values().items())})"


@dataclass(frozen=True)
class Document:
    """A text and its entities. A document without `words` is raw text, still to be split."""

    text: str = ""
    id: str = "document"
    words: tuple[Word, ...] = field(default=(), repr=False)
    sentences: tuple[Sentence, ...] = field(default=(), repr=False)
    entities: tuple[Entity, ...] = field(default=(), repr=False)
    language: str | None = None
    genre: str | None = None
    # What a reader keeps so that its writer can give the file back. Private to that format.
    source: Any = field(default=None, compare=False, repr=False)
    # The input record's other fields.
    meta: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    quotations: tuple[Quotation, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        _expect(self.text, str, "a document's text must be a string")
        _expect(self.language, str | None, 'a language must be a code such as "en"')
        _expect(self.genre, str | None, "a genre must be a string")
        _expect(self.meta, Mapping, "meta must be a dict")
        if not isinstance(self.id, str):
            object.__setattr__(self, "id", "document" if self.id is None else str(self.id))
        kinds = {"words": Word, "sentences": Sentence, "entities": Entity, "quotations": Quotation}
        for name, kind in kinds.items():
            rule = f"{name} must be {kind.__name__} objects (Document.from_words takes strings)"
            items = tuple(_expect(getattr(self, name), Iterable, rule))
            if items:  # the first stands for all: a long document is copied often
                _expect(items[0], kind, rule)
            object.__setattr__(self, name, items)
        self._rebind()

    def _rebind(self) -> None:
        """Point members, speakers and addressees at whichever entity has their first mention.

        It is done here so that no way of copying a document with other entities can forget it.
        """
        named = [member for entity in self.entities for member in entity.members]
        named += [each for q in self.quotations for each in (q.speaker, q.addressee) if each]
        if not named or {*map(id, named)} <= {*map(id, self.entities)}:
            return
        entities = tuple(replace(each) if each.members else each for each in self.entities)
        holders = {key: e for e in reversed(entities) for m in e.mentions for key in _keys(m, e)}

        def holder(old: Entity) -> Entity | None:
            keys = _keys(old.mentions[0], old)[:2] if old.mentions else ()
            return next((holders[key] for key in keys if key in holders), None)

        now = {key: holder(old) for key, old in {id(each): each for each in named}.items()}
        for entity in entities:
            if entity.members:  # our own copy, filled in place since members may have members
                found = (now[id(each)] for each in entity.members)
                members = {id(each): each for each in found if each and each is not entity}
                object.__setattr__(entity, "members", tuple(members.values()))
        quotations = (
            replace(each, speaker=now.get(id(each.speaker)), addressee=now.get(id(each.addressee)))
            for each in self.quotations
        )
        object.__setattr__(self, "entities", entities)
        object.__setattr__(self, "quotations", tuple(quotations))

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Document:
        """The document that `to_dict` gave, or any record with a `text`."""
        from entcoref.formats.jsonl.reader import from_dict

        return from_dict(_expect(values, Mapping, "from_dict takes a dict"))

    @classmethod
    def from_words(
        cls,
        sentences: Iterable[Sequence[str]],
        *,
        id: str = "document",
        speakers: Sequence[str | None] | None = None,
    ) -> Document:
        """Make a document of sentences that are already split into words, with a speaker each."""
        rows = list(_expect(sentences, Iterable, "the sentences must be a list"))
        if any(isinstance(row, str) for row in rows):
            raise FormatError("each sentence must be a list of words, not a string")
        rows = [list(_expect(row, Iterable, "a sentence must be a list of words")) for row in rows]
        names: list[str | None] = [None] * len(rows)
        if speakers is not None:
            names = list(map(_speaker, _expect(speakers, Iterable, "the speakers must be a list")))
        if len(names) != len(rows):
            raise FormatError(f"{len(names)} speakers for {len(rows)} sentences: give one each")
        words: list[Word] = []
        spans: list[Sentence] = []
        offset = 0
        for row, speaker in zip(rows, names, strict=True):
            if row:
                spans.append(Sentence(len(words), len(words) + len(row), speaker))
            for text in row:
                _expect(text, str, "a word must be a string")
                words.append(Word(text, offset, offset + len(text)))
                offset += len(text) + 1
        return cls(" ".join(word.text for word in words), id, tuple(words), tuple(spans))

    @property
    def chains(self) -> tuple[Entity, ...]:
        """The entities that are mentioned more than once."""
        return tuple(entity for entity in self.entities if len(entity.mentions) > 1)

    def resolved_text(self, threshold: float = 0.8, *, mode: Mode = "pronouns") -> str:
        """The text with names for all its pronouns, or so that each sentence is `standalone`."""
        from entcoref.rewriting.edit import edited

        return edited(self.text, self.edits(threshold, mode=mode))

    def edits(self, threshold: float = 0.8, *, mode: Mode = "pronouns") -> list[Edit]:
        """What `resolved_text` replaces: each edit that scores `threshold` or more, in order."""
        from entcoref.rewriting.rewriter import find_edits

        return find_edits(self, threshold, mode)

    def chunks(
        self,
        max_words: int = 200,
        *,
        threshold: float = 0.8,
        mode: Mode = "standalone",
        spans: Iterable[tuple[int, int]] | None = None,
    ) -> list[Chunk]:
        """Passages of whole paragraphs, or else of whole sentences, that can each be read alone.

        With `spans`, there is one passage for each `(start, end)` of `text`, whatever its length.
        They may overlap. `threshold` and `mode` are those of `resolved_text`.
        """
        from entcoref.rewriting.chunks import Passages

        passages = Passages(self, threshold, mode)
        return list(passages.of_length(max_words) if spans is None else passages.at(spans))

    def to_dict(self) -> dict[str, Any]:
        """The document's JSON object."""
        from entcoref.formats.jsonl.writer import to_dict

        return to_dict(self)

    def mention_rows(self) -> list[dict[str, Any]]:
        """A flat dict for each mention, in the order of the text, as `pandas.DataFrame` takes."""
        from entcoref.formats.table.writer import mention_rows

        return mention_rows(self)

    def _repr_html_(self) -> str:
        from entcoref.views.page import notebook_html

        return notebook_html(self)

    def mention(self, words: Iterable[int], head: int | None = None, **fields: Any) -> Mention:
        """Make the mention that consists of these words."""
        from entcoref.names.naming import worded

        indices = tuple(words)
        start, end = self.words[indices[0]].start, self.words[indices[-1]].end
        sentence = bisect_right(self.sentences, indices[0], key=lambda each: each.first) - 1
        found = Mention(start, end, self.text[start:end], indices, head, sentence, **fields)
        return worded(found, self)

    def with_entities(self, entities: Iterable[Entity]) -> Document:
        """A copy with these entities, their mentions in text order, the first mentioned first."""
        ordered = [
            replace(entity, mentions=tuple(sorted(entity.mentions, key=text_order)))
            for entity in entities
            if entity.mentions
        ]
        ordered.sort(key=lambda entity: text_order(entity.mentions[0]))
        return replace(self, entities=tuple(ordered))


def text_order(mention: Mention) -> tuple[int, int, int]:
    """Sort mentions by where they begin, an outer one before those inside it."""
    return mention.start, mention.words[0] if mention.words else 0, -mention.end


def _keys(mention: Mention, entity: Entity) -> tuple[tuple[object, ...], ...]:
    """Two entities may share a span, and a mention may have been given its words since."""
    place = mention.start, mention.end
    return (*place, mention.words, entity.id), (*place, mention.words), (*place, ())


def _speaker(value: object) -> str | None:
    _expect(value, str | Integral | None, "a speaker must be a name, a whole number or None")
    return None if value is None else str(value)


def _expect(value: Any, kind: Any, rule: str) -> Any:
    if not isinstance(value, kind):
        raise FormatError(f"{rule}, not {'None' if value is None else type(value).__name__}")
    return value
