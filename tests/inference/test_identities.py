"""The ids that users see, from the decisions of a scan that stands in for a real one."""

import json
from itertools import count

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref.architectures.base import NONE, Decision
from entcoref.cues.items import Item, Sort, Voice
from entcoref.cues.reader import Laid
from entcoref.inference import identities as module
from entcoref.inference.identities import Identities, Spoken


def step(number, absorbed=NONE, query=False, role=None, label=None):
    """An item, and the scan's decision on it."""
    voice = Voice.NARRATION
    return (
        Item(Sort.PLAIN, 0, voice, voice, is_query=query, role=role, label=label),
        number,
        absorbed,
    )


def read(identities, *steps, begun=(), ended=()):
    items = [item for item, *_ in steps]
    for mention, item in enumerate(each for each in items if not each.is_query):
        item.mention = mention
    numbers, absorbed = np.array([each[1:] for each in steps], int).reshape(-1, 2).T
    decision = Decision(numbers, absorbed, np.full(len(steps), 0.5))
    return identities.read(Laid(items, dict(begun), list(ended)), decision)


def test_someone_who_is_only_spoken_to_takes_no_id_until_they_are_mentioned():
    identities, queries = Identities(), [step(0, query=True), step(1, query=True)]
    first = read(identities, *queries, step(2), step(0), begun={5: 0}, ended=[(5, 9)])
    assert (first.entities, first.quotations) == ([0, 1], [Spoken(5, 9, 1, None, 0.5)])
    assert read(identities, step(1)).entities == [2]


def test_only_an_id_that_an_earlier_window_gave_out_is_reported_as_merged():
    identities = Identities()
    assert read(identities, step(0), step(1), step(0, absorbed=1), step(2))[::2] == (
        [0, 0, 0, 1],
        [],
    )
    assert read(identities, step(0, absorbed=2))[::2] == ([0], [(1, 0)])


def test_an_open_quotation_follows_its_speaker_through_a_merge_and_an_eviction():
    identities = Identities()
    read(identities, step(0), step(1, query=True), step(2, query=True), step(1), begun={5: 1})
    read(identities, step(0, absorbed=1))
    identities.keep([])
    assert identities.spoken([(5, 9)]) == [Spoken(5, 9, 0, None, 0.5)]


def test_a_label_keeps_its_id_until_it_is_among_the_oldest(monkeypatch):
    monkeypatch.setattr(module, "MOST_LABELS", 2)
    identities = Identities()
    read(identities, *(step(n, label=each) for n, each in [(0, "a"), (1, "b"), (0, "a"), (2, "c")]))
    assert identities.keep([]) == {0, 2}
    assert read(identities, step(3, label="a"), step(4, label="b")).entities == [0, 3]


def test_an_evicted_row_is_not_merged_with_another_by_way_of_its_label():
    identities = Identities()
    read(identities, step(0, role="x", label="a"), step(1, role="y"))
    identities.keep([1])
    outcome = read(identities, step(2, label="a"), step(1, absorbed=2), step(1, role="y"))
    assert (outcome.entities, outcome.merges) == ([0, 1, 1], [])


class Scan:
    """It links, merges and evicts at random, but keeps the rows that are in its memory apart."""

    def __init__(self, random, slots):
        self.random, self.slots, self.roles, self.opened = random, slots, {}, count()

    def decide(self, query, role, label):
        held = self.roles
        free = [number for number in held if not (role and held[number])]
        own = [number for number in held if role and held[number] == role]
        number, absorbed = self.random.choice(own or [NONE, *free]), NONE
        if number == NONE:
            if len(held) == self.slots:
                del held[self.random.choice(list(held))]
            held[number := next(self.opened)] = role
        else:
            role_now = role or held[number]
            others = [each for each in held if each != number and not (role_now and held[each])]
            if (other := self.random.choice([NONE, NONE, *others])) != NONE:
                role_now = role_now or held[other]
                number, absorbed = sorted((number, other))
                del held[absorbed]
            held[number] = role_now
        return step(number, absorbed, query, role, label)


ITEMS = st.tuples(st.booleans(), st.sampled_from([None, *"xyz"]), st.sampled_from([None, *"ab"]))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.lists(ITEMS, max_size=8), max_size=6), st.randoms(), st.integers(2, 5))
def test_ids_count_up_by_first_mention_and_a_role_keeps_its_own(windows, random, slots):
    scan, identities, opened, merged, roles = Scan(random, slots), Identities(), 0, set(), {}
    for window in windows:
        outcome = read(identities, *(scan.decide(*item) for item in window))
        for gone, into in outcome.merges:
            assert 0 <= into < gone < opened and merged.isdisjoint([gone, into])
            merged.add(gone)
        roles = {role: dict(outcome.merges).get(id, id) for role, id in roles.items()}
        said = [role for query, role, _ in window if not query]
        for role, id in zip(said, outcome.entities, strict=True):
            assert 0 <= id <= opened and id not in merged
            opened += id == opened
            assert role is None or roles.setdefault(role, id) == id
        assert len(set(roles.values())) == len(roles)
        assert identities.keep(scan.roles) >= set(roles.values())
        identities = Identities.from_json(json.loads(json.dumps(identities.to_json())))
