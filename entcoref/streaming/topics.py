"""What a conversation is about, and what a turn's *he*, *she*, *it* or *they* takes up.

The coreference model learnt from prose, where a pronoun follows its noun closely. A question's
pronoun more often means the topic, however long ago that was named. So the entities of earlier
turns are ranked again, by learnt weights, with the model's link as one feature among others.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from entcoref.document import Document, Entity, Mention
from entcoref.rewriting import english
from entcoref.rewriting.chances import Features, Model, chances
from entcoref.rewriting.wording import NOUNS, THIRD_PERSON, Reference, Wording
from entcoref.streaming.salience import (
    PARTICIPANTS,
    Contender,
    Use,
    contenders,
    is_bare,
    pronoun_features,
    topic_features,
)
from entcoref.streaming.table import Candidate, KnownEntity
from entcoref.text.languages import base_language

MOST_USES = 8  # turns that are remembered of each entity


class Said(NamedTuple):
    """A turn as the coreference model has read it."""

    document: Document
    speaker: str | None
    candidates: list[Candidate]  # of the whole stream, this turn included
    merges: list[tuple[int, int]]


class Ranking(NamedTuple):
    """One choice among entities: for the pronoun at `word`, or for the topic."""

    model: Model
    word: Mention | None
    candidates: list[Candidate]
    features: list[Features]


class Heard(NamedTuple):
    document: Document  # each pronoun is in the entity that was chosen, with its chance as score
    labels: dict[int, str]  # what to call the entities that earlier turns or a cast have named
    topic: KnownEntity | None
    rankings: list[Ranking]


@dataclass
class Conversation:
    turns: int = 0
    asker: str | None = None  # who put the last question; their *Tell me more* asks too
    uses: dict[int, list[Use]] = field(default_factory=dict)  # the first, and then the latest

    def to_json(self) -> list[Any]:
        return [self.turns, self.asker, list(self.uses.items())]

    @classmethod
    def from_json(cls, stored: Sequence[Any] | None) -> "Conversation":
        turns, asker, uses = stored or (0, None, [])
        return cls(turns, asker, {entity: [Use(*use) for use in each] for entity, each in uses})

    def hear(self, said: Said) -> Heard:
        """Resolve a turn's pronouns against the earlier turns, remember it, and find the topic."""
        self._follow(said)
        self.turns += bool(said.document.words)
        language = base_language(said.document.language) or "en"
        wording = Wording(said.document, language)
        here = {each.id: len(each.mentions) for each in said.document.entities}
        earlier = [
            each
            for each in said.candidates
            if each.entity.link or each.entity.count > here.get(each.entity.id, 0)
        ]
        rivals = contenders(earlier, self.uses, here, self.turns, said.speaker)
        rankings, chosen = [], {}
        labels = {each.entity.id: each.label for each in earlier}
        unranked = labels.keys() - {id for each in rivals for id in each.ids}
        for pronoun in _open_pronouns(wording) if rivals and language == "en" else ():
            if pronoun.entity.id in unranked:  # the model's link stands
                continue
            features = pronoun_features(rivals, pronoun, wording)
            called = [each.called_by(pronoun.form) for each in rivals]
            rankings.append(Ranking("question", pronoun.mention, called, features))
            chosen[pronoun] = _settled(pronoun, rivals, *_best(rankings[-1]))
        for entity, use in self._uses_in(wording, said.speaker, chosen):
            self._note(entity, use)

        if has_mark := "?" in wording.spellings:
            self.asker = said.speaker
        topic, asks = None, has_mark or (said.speaker is not None and said.speaker == self.asker)
        if rivals := contenders(said.candidates, self.uses, here, self.turns, said.speaker):
            features = topic_features(rivals, wording, asks)
            rankings.append(Ranking("topic", None, [each.candidate for each in rivals], features))
            topic = _best(rankings[-1])[0].entity
        return Heard(_relinked(said.document, chosen), labels, topic, rankings)

    def _follow(self, said: Said) -> None:
        """Keep up with the stream's table, so that this grows no larger than that."""
        for gone, into in said.merges:
            for use in self.uses.pop(gone, []):
                self._note(into, use)
        kept = {each.entity.id for each in said.candidates}
        self.uses = {entity: uses for entity, uses in self.uses.items() if entity in kept}

    def _uses_in(
        self,
        wording: Wording,
        speaker: str | None,
        chosen: Mapping[Reference, tuple[Candidate, float]],
    ) -> Iterator[tuple[int, Use]]:
        """One for each entity that the turn speaks of, by its first mention."""
        spoken = {*(e for e in wording.references if e.form in NOUNS + THIRD_PERSON), *chosen}
        ordered = sorted(spoken, key=lambda each: (each.at, -len(each.span), each.entity.id))
        uses: dict[int, Use] = {}
        for each in ordered:
            candidate, chance = chosen.get(each, (None, 1.0))
            entity = candidate.entity.id if candidate else each.entity.id
            stands_alone = each.form == "name" or is_bare(each.mention.text)
            use = uses.get(entity) or Use(
                self.turns,
                speaker,
                share=0.0,
                pronoun=each.form if each.form in THIRD_PERSON and chance > 0.5 else None,
                is_first=each.at == ordered[0].at,
                is_nested=wording.is_nested(each),
                is_raised=stands_alone and not chosen and each.entity.type != "time",
            )
            uses[entity] = use._replace(share=round(use.share + chance / len(ordered), 3))
        for each in wording.references:
            if each.form in PARTICIPANTS and not wording.voices[each.at][1]:
                uses[each.entity.id] = Use(self.turns, speaker, 0.0, each.form)
        return iter(uses.items())

    def _note(self, entity: int, use: Use) -> None:
        first, *rest = sorted([*self.uses.get(entity, []), use], key=lambda each: each.turn)
        self.uses[entity] = [first, *rest[1 - MOST_USES :]]


def _open_pronouns(wording: Wording) -> Iterator[Reference]:
    """The third-person pronouns whose noun is not earlier in the turn."""
    for chain in wording.chains.values():
        for each in chain:
            if each.form in NOUNS:
                break
            is_empty = each.form == "it" and english.is_impersonal(wording.after(each.at))
            if each.form in THIRD_PERSON and not is_empty:
                yield each


def _best(ranking: Ranking) -> tuple[Candidate, float]:
    found = zip(ranking.candidates, chances(ranking.model, ranking.features), strict=True)
    return max(found, key=lambda pair: pair[1])


def _settled(
    pronoun: Reference, rivals: list[Contender], best: Candidate, chance: float
) -> tuple[Candidate, float]:
    """The ranking's choice, or else the model's link where the ranking has no favourite.

    The weights were fitted on questions about one topic. Other talk moves on, and there the model
    knows better.
    """
    ours = (each for each in rivals if pronoun.entity.id in each.ids)
    linked = next((each.called_by(pronoun.form) for each in ours), None)
    if not linked or chance >= 0.5:
        return best, chance
    trust = pronoun.score * (1 if linked is best else 1 - chance)
    return (linked, trust) if trust > chance else (best, chance)


def _relinked(document: Document, chosen: Mapping[Reference, tuple[Candidate, float]]) -> Document:
    entities = {each.id: each for each in document.entities}
    for pronoun, (candidate, chance) in chosen.items():
        old, new, place = entities[pronoun.entity.id], candidate.entity, pronoun.mention
        others = tuple(each for each in old.mentions if each.words != place.words)
        entities[old.id] = replace(old, mentions=others)
        entity = entities.get(new.id) or Entity(new.id, (), new.type)
        mentions = *entity.mentions, replace(place, score=chance)
        entities[new.id] = replace(entity, mentions=mentions)
    return document.with_entities(entities.values())
