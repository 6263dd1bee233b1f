"""What a stream knows of its entities, in place of the mentions that it does not keep."""

from collections import Counter
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from entcoref.document import Entity, Kind, Mention, Number
from entcoref.names import naming
from entcoref.text.lexicon import word_lists
from entcoref.text.lexicon.pronouns import pronouns_of, spelling

_ARTICLES = word_lists("en", "grammar")["articles"]
MOST_FORMS = 6
MOST_COPIES = 4  # of one form, when the best is chosen
LONGEST_FORM = 200  # characters


@dataclass(frozen=True, slots=True)
class KnownEntity:
    """An entity as far as a stream has read."""

    id: int
    name: str | None
    type: str | None
    gender: str | None
    count: int
    link: str | None = None


class Candidate(NamedTuple):
    """An entity with a name or a noun, which a later turn may take up."""

    entity: KnownEntity
    label: str  # as it goes into a sentence
    is_name: bool
    is_plural: bool


@dataclass
class Form:
    text: str
    kind: Kind
    number: Number
    score: float  # of its surest use
    count: int = 1

    def mention(self) -> Mention:
        return Mention(
            0, len(self.text), self.text, score=self.score, kind=self.kind, number=self.number
        )


@dataclass
class Row:
    count: int = 0
    name: str | None = None
    types: dict[str, int] = field(default_factory=dict)
    genders: dict[str, int] = field(default_factory=dict)
    forms: list[Form] = field(default_factory=list)  # its names and nouns, the first first

    @property
    def type(self) -> str | None:
        return max(self.types, key=self.types.__getitem__, default=None)

    @property
    def gender(self) -> str | None:
        (best, most), (_, second), *_ = [
            *Counter(self.genders).most_common(2),
            (None, 0),
            (None, 0),
        ]
        return best if most > second else None

    def label(self, name: str) -> str:
        """The name as it goes into a sentence: with *the*, if the text has given it an article."""
        same = self.forms if name != self.name else [f for f in self.forms if name in f.text]
        firsts = [form.text.partition(" ")[0].lower() for form in same]
        lacks = name.partition(" ")[0].lower() not in _ARTICLES and self.type != "person"
        return f"the {name}" if lacks and not _ARTICLES.isdisjoint(firsts) else name

    def candidate(self, entity: KnownEntity) -> Candidate | None:
        if not entity.name:
            return None
        names = [form for form in self.forms if form.kind == "name"]
        lead = sum(f.count if f.number == "plural" else -f.count for f in names or self.forms)
        return Candidate(entity, self.label(entity.name), bool(names or entity.link), lead > 0)

    def call(self, form: Form) -> None:
        same = next((each for each in self.forms if each.text == form.text), None)
        if same and same.count >= MOST_COPIES:
            same.count += form.count
            return
        if same:
            same.count, same.score = same.count + form.count, max(same.score, form.score)
        else:
            self.forms.append(form)
        if len(self.forms) > MOST_FORMS:
            self.forms.remove(min(self.forms[::-1], key=lambda f: (f.kind == "name", f.count)))
        plain = len(self.forms) == 1 and form.kind == "nominal" and form.text[1:].islower()
        mentions = (m for f in self.forms for m in [f.mention()] * min(f.count, MOST_COPIES))
        self.name = form.text if plain else naming.name(Entity(0, tuple(mentions), self.type))


class Table(dict[int, Row]):
    """By entity. The one that was mentioned last comes last."""

    def add(self, entity: int, form: Form, type: str, language: str | None = None) -> Row:
        gender = pronouns_of(language).genders.get(spelling(form.text))
        row = self[entity] = self.pop(entity) if entity in self else Row()
        describes = form.kind in ("name", "nominal") and not gender
        row.count += 1
        row.types[type] = row.types.get(type, 0) + 1 + describes
        if describes and len(form.text) <= LONGEST_FORM:
            row.call(form)
        elif gender:
            row.genders[gender] = row.genders.get(gender, 0) + 1
        return row

    def merge(self, gone: int, into: int) -> None:
        if old := self.pop(gone, None):
            row = self.setdefault(into, Row())
            row.count += old.count
            row.types = dict(Counter(row.types) + Counter(old.types))
            row.genders = dict(Counter(row.genders) + Counter(old.genders))
            for form in old.forms:
                row.call(form)

    def keep(self, entities: Collection[int]) -> None:
        for entity in [each for each in self if each not in entities]:
            del self[entity]

    def to_json(self) -> list[Any]:
        return [(entity, asdict(row)) for entity, row in self.items()]

    @classmethod
    def from_json(cls, stored: list[Any]) -> "Table":
        return cls(
            (entity, Row(**row | {"forms": [Form(**form) for form in row["forms"]]}))
            for entity, row in stored
        )
