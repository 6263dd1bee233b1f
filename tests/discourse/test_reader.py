"""The discourse, over a stand-in memory that knows nothing but recency and obeys its hints."""

import json
from itertools import count, groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref import Document
from entcoref.discourse import people
from entcoref.discourse import turns as turn_module
from entcoref.discourse.cast import cast_of
from entcoref.discourse.cues import Phrase, Scene
from entcoref.discourse.ledger import Ranked
from entcoref.discourse.reader import Discourse
from entcoref.discourse.state import State
from entcoref.text.lexicon.pronouns import ADDRESSEE, HE, SHE, SPEAKER
from entcoref.text.segmenter import Placer, laid_out, segment

NAMES = [
    "Mr.",
    "Mrs.",
    "Miss",
    "Captain",
    "Nora",
    "Owen",
    "Paul",
    "Rosa",
    "Holt",
    "Margaret",
    "Maggie",
    "Pim",
    "Vane",
    "Quill",
    "Poor",
]
PRONOUNS = {*ADDRESSEE, *HE, *SHE, *SPEAKER}
KINDS = "name", "nominal", "pronoun", "zero"


class Memory:
    def __init__(self):
        self.recent, self.opened = [], 0

    def rank(self, phrases, hints):
        for hint in hints:
            entity = hint.given
            if entity is None:
                base = 2 if phrases[hint.number].kind == "pronoun" else -1
                ages = enumerate(reversed(self.recent))
                scores = {e: base - age / 10 + hint.logits.get(e, 0) for age, e in ages}
                entity = max([-1, *scores], key=lambda each: scores.get(each, 0))
            if entity < 0:
                entity, self.opened = self.opened, self.opened + 1
            self.recent = [e for e in self.recent if e not in (entity, hint.absorbs)] + [entity]
            yield Ranked(entity, -1, 1.0)


def phrases_of(words):
    spans, at = [], 0
    for is_name, run in groupby(words, lambda word: word.text in NAMES):
        size = len(list(run))
        if is_name:
            spans.append((at, at + size - 1, "name"))
        spans += [
            (i, i, "pronoun") for i in range(at, at + size) if words[i].text.lower() in PRONOUNS
        ]
        at += size
    return [Phrase(n, a, b, b, kind, False, True) for n, (a, b, kind) in enumerate(spans)]


def read(*turns, saving=False, language=None, **settings):
    """Each turn is a window: a text, or a speaker and a text. Gives chains, and who spoke."""
    discourse, memory, mentions, quotations, merges = Discourse(**settings), Memory(), [], [], {}
    discourse.language = language
    for number, turn in enumerate(turns):
        speaker, text = turn if isinstance(turn, tuple) else (None, turn)
        document, *layout = laid_out(Document("\n" * 10_000 * number + text, language="en"))
        placer = Placer(*layout)
        words, phrases = document.words, phrases_of(document.words)
        for sentence in document.sentences:
            own = words[sentence.first : sentence.stop]
            discourse.add(own, sentence.new_paragraph, speaker, *placer.take(own))
        outcome = discourse.read(len(words), phrases, lambda h, _, p=phrases: [*memory.rank(p, h)])
        texts = [" ".join(w.text for w in words[p.first : p.last + 1]) for p in phrases]
        mentions += zip(outcome.entities, texts, strict=True)
        quotations += outcome.quotations
        merges |= outcome.merges
        if saving:
            discourse.state = State.from_json(json.loads(json.dumps(discourse.state.to_json())))
    chains = {}
    for entity, text in mentions:
        chains.setdefault(merges.get(entity, entity), []).append(text)

    def name(entity):
        chain = chains.get(merges.get(entity, entity), [None])
        return next((text for text in chain if text and text.split()[0] in NAMES), chain[0])

    spoken = [
        (name(each.speaker), name(each.addressee)) for each in quotations + discourse.finish()
    ]
    return sorted(chains.values()), spoken


@pytest.mark.parametrize(
    "text",
    [
        'Owen waited. "I trust you," said Nora.',
        'Owen waited. "I trust you," Nora said quietly.',
        'Owen waited. "I trust you!" Nora shouted.',
        'Owen waited. Nora turned and said, "I trust you."',
        'Owen waited.\n\nNora said:\n\n"I trust you."',
        'Owen waited.\n\nNora sat down. "I trust you."',
        "Owen waited. ‘I trust you,’ said Nora.",
        'Owen waited. Nora said, "I trust you',
    ],
)
def test_i_is_the_speaker_and_you_the_addressee(text):
    chains, spoken = read(text)
    assert spoken == [("Nora", "Owen")]
    assert sorted(map(sorted, chains)) == [["I", "Nora"], ["Owen", "you"]]


def test_untagged_speech_takes_turns():
    text = '"One," said Nora.\n\n"Two," said Owen.\n\n"Three."\n\n"Four." It rained. "Five."'
    assert [speaker for speaker, _ in read(text)[1]] == ["Nora", "Owen", "Nora", "Owen", "Owen"]


@pytest.mark.parametrize("tag", ["", " she said."])
def test_speech_goes_to_the_one_whom_narration_has_turned_to(tag):
    text = f'"One," said Owen.\n\n"Two," said Nora.\n\nRosa came in.\n\n"Three,"{tag}'
    assert [speaker for speaker, _ in read(text)[1]] == ["Owen", "Nora", "Rosa"]


def test_a_vocative_is_the_addressee_and_speaks_next():
    text = '"One," said Nora.\n\n"Two," said Owen.\n\n"Do you agree, Paul?"\n\n"I do."'
    chains, spoken = read(text)
    assert spoken[2:] == [("Nora", "Paul"), ("Paul", "Nora")]
    assert ["you", "Paul", "I"] in chains


def test_speech_over_several_paragraphs_keeps_its_speaker():
    text = '"Go on," said Owen.\n\nNora said, "First this.\n\n"Then that.\n\n"And so."\n\n"Good."'
    assert [speaker for speaker, _ in read(text)[1]] == ["Owen", "Nora", "Nora", "Nora", "Owen"]


def test_speech_within_speech_has_its_own_speaker():
    chains, _ = read("Nora said, \"I met Paul. 'I am lost,' said Paul.\"")
    assert chains == [["Nora", "I"], ["Paul", "I", "Paul"]]


def test_he_in_speech_is_neither_speaker_nor_addressee():
    chains, _ = read('Paul left. "Owen, where is he?" asked Vane.')
    assert ["Paul", "he"] in chains


def test_the_first_you_is_whoever_answers():
    chains, spoken = read('"Can you swim?" asked Nora.', '"No," said Owen.')
    assert ["you", "Owen"] in chains
    assert spoken == [("Nora", "Owen"), ("Owen", "Nora")]


def test_the_narrator_is_the_one_whom_others_call_by_name():
    chains, _ = read(
        'Vane lit his lamp. I waited.\n\n"Sit down, Quill," said Vane.\n\n"No," I said.'
    )
    assert chains == [["I", "Quill", "I"], ["Vane", "his", "Vane"]]


def test_labels_are_speakers():
    chains, spoken = read(
        "[9:01] Nora: I saw Owen go\n[9:02] Paul: Did you? I didn't\n[9:03] Owen: I hid."
    )
    assert chains == [["Nora", "I", "you"], ["Owen", "Owen", "I"], ["Paul", "I"]]
    assert spoken == []


def test_given_speakers_bind_and_their_names_join_them():
    turns = ("Nora", "I saw you."), ("Owen", "I saw you too."), ("Paul", "I think Nora is late.")
    assert read(*turns)[0] == [["I"], ["I", "you", "Nora"], ["you", "I"]]


def test_a_message_is_from_its_signature_and_to_its_greeting():
    chains, _ = read("Hi Owen,\n\nI sent you the list.\n\nRegards,\nNora")
    assert chains == [["I", "Nora"], ["Owen", "you"]]


@pytest.mark.parametrize(
    ("names", "chains"),
    [
        ("Owen Holt, Mr. Holt, Owen, Holt", [[0, 1, 2, 3]]),
        ("Mr. Holt, Mrs. Holt, Miss Holt, Captain Holt", [[0], [1], [2], [3]]),
        ("Owen Holt, Paul Holt, Owen, Paul", [[0, 2], [1, 3]]),
        ("Mr. Holt, Margaret Holt, Maggie, Poor Margaret", [[0], [1, 2, 3]]),
        ("Owen, Holt, Owen Holt", [[0, 1, 2]]),
        ("Margaret, Mrs. Holt, Margaret Holt", [[0, 2], [1]]),
        ("Margaret, Mrs. Holt" + 3 * ", Margaret Holt", [[0, 1, 2, 3, 4]]),
    ],
)
def test_one_person_has_many_names_and_a_family_many_people(names, chains):
    names = names.split(", ")
    found, _ = read(*(f"Then {name} came." for name in names))
    assert found == sorted([names[index] for index in chain] for chain in chains)


def test_a_pet_name_joins_the_one_who_keeps_answering_to_it():
    exchange = '"Come here, Pim," said Owen.\n\n"No," said Rosa.'
    assert len(read(exchange)[0]) == 3
    assert len(read(exchange, exchange)[0]) == 2


def test_a_state_goes_on_from_json_and_does_not_grow(monkeypatch):
    monkeypatch.setattr(people, "MOST_PEOPLE", 16)
    monkeypatch.setattr("entcoref.discourse.state.MOST_DESCRIBED", 20)
    monkeypatch.setattr(turn_module, "MOST_LABELS", 8)
    turns = ['Nora said, "I fear you, Owen', '"Why?"', "Paul: I heard that.", 'I hid. "Me?"'] * 2
    assert read(*turns, saving=True) == read(*turns)
    discourse, memory, sizes = Discourse(), Memory(), []
    for number in range(200):
        (name,) = segment(
            Document("X" + "".join("abcdefghij"[int(d)] for d in f"{number:04}"))
        ).words
        discourse.add([name], True, f"speaker {number:04}")
        phrases = [Phrase(0, 0, 0, 0, "name", False, True)]
        discourse.read(1, phrases, lambda hints, _, p=phrases: [*memory.rank(p, hints)])
        del memory.recent[:-5]
        sizes += [len(json.dumps(discourse.state.to_json()))] * (number in (149, 199))
    assert sizes[1] < 1.05 * sizes[0]


@pytest.mark.parametrize("heading", ["I", "I.", "CHAPTER I", "Part I: Home"])
def test_a_chapters_number_is_no_mention(heading):
    document = segment(
        Document(f"{heading}\n\nI read the part I like, and so did I.", language="en")
    )
    discourse = Discourse()
    for each in document.sentences:
        discourse.add(document.words[each.first : each.stop], each.new_paragraph, None)
    assert discourse.numerals(len(document.words)) == [int(" " in heading)]


def test_one_whom_narration_keeps_naming_is_no_narrator():
    chains, _ = read("Nora waited. I must go. Nora sat. Nora rose.\n\nShe left.")
    assert chains == [["Nora", "I", "Nora", "Nora", "She"]]


def test_each_sentence_of_a_turn_may_call_someone_else():
    turns = ("Owen", "I agree."), ("Paul", "I too."), ("Rosa", "Owen, you drive. Paul, you pay.")
    assert read(*turns)[0] == [["I", "Owen", "you"], ["I", "Paul", "you"]]


@pytest.mark.parametrize("words", ["I'm Nora", "I am Nora", "my name is Nora"])
def test_a_speaker_may_give_their_name(words):
    chains, _ = read(("agent", f"Hello, {words}."), ("caller", "Thanks. I knew you, Nora."))
    assert [chain[1:] for chain in chains if "Nora" in chain] in (
        [["Nora", "you", "Nora"]],
        [["Nora", "Nora", "you"]],
    )
    assert ["Nora"] in read(("agent", "I am Nora's aunt."))[0]


def test_gender_can_be_left_out_of_account():
    text = "Mrs. Vane met Mr. Holt.\n\nShe left."
    assert ["Mrs. Vane", "She"] in read(text)[0]
    assert ["Mr. Holt", "She"] in read(text, genders=False)[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rosa left. Soon Nora shut her book.", "Nora"),
        ("Rosa saw that Nora shut her book.", None),
        ("Rosa left. Soon Nora saw her there.", None),
        ('Nora said, "Take her book."', None),
    ],
)
def test_a_possessive_leans_to_the_only_person_before_it(text, expected):
    document, discourse = segment(Document(text, language="en")), Discourse()
    for each in document.sentences:
        discourse.add(document.words[each.first : each.stop], each.new_paragraph, None)
    *names, her = phrases_of(document.words)
    book = [her._replace(last=her.last + 1, kind="nominal", person=False)] * ("book" in text)
    found = Scene(discourse.state.waiting, [*names, *book, her]).possessor(her)
    assert (found and document.words[found.head].text) == expected


def test_no_speaker_is_guessed_in_another_language():
    text = 'Owen waited. "I trust you," said Nora.'
    assert read(text, language="en")[1] == [("Nora", "Owen")]
    assert read(text, language="nl")[1] == []


@pytest.mark.parametrize(
    ("language", "settings", "apart"),
    [("no", {}, True), ("nl", {}, False), ("no", {"genders": False}, False)],
)
def test_another_languages_own_pronouns_of_two_genders_stay_apart(
    monkeypatch, language, settings, apart
):
    monkeypatch.setitem(globals(), "PRONOUNS", {"han", "ham", "hun"})
    chains, _ = read("Han ba ham gå. Hun ble.", language=language, **settings)
    assert chains == ([["Han", "ham"], ["Hun"]] if apart else [["Han", "ham", "Hun"]])


@pytest.mark.parametrize(("noun", "entity"), [("sister", 1), ("ladyship", 0)])
def test_nobody_is_their_own_sister(noun, entity):
    discourse, memory = Discourse(), Memory()
    discourse.add(Document.from_words([["Nora", "hugged", "her", noun]]).words, True, None)
    spans = [(0, 0, "name"), (2, 3, "pronoun"), (2, 2, "pronoun")]  # so that the memory links it
    phrases = [Phrase(n, a, b, b, kind, False, True) for n, (a, b, kind) in enumerate(spans)]
    outcome = discourse.read(4, phrases, lambda hints, _: [*memory.rank(phrases, hints)])
    assert outcome.entities == [0, entity, 0]


def test_a_speech_that_a_cast_gives_away_takes_its_i_and_its_tag_along():
    text = 'Nora met Rosa.\n\n"I am cold," she said.'
    cast = cast_of([{"id": 1, "names": ["Rosa"], "speaks": [[16, 28]]}])
    assert read(text)[0] == [["Nora", "I", "she"], ["Rosa"]]
    assert read(text, cast=cast)[0] == [["Nora"], ["Rosa", "I", "she"]]


def test_a_signature_names_its_writer_and_not_whom_they_quote():
    chains, _ = read("Hi Owen,\n\n> I am cross.\n\nI am sorry.\n\nRegards,\nNora")
    assert chains == [["I", "Nora"], ["Owen", "I"]]


def test_a_letter_is_its_writers_and_the_narrator_goes_on_after_it():
    text = "I had news of Rosa.\n\nDear Paul,\n\nI left.\n\nLove,\nRosa\n\nI wept."
    assert read(text)[0] == [["I", "I"], ["Paul"], ["Rosa", "I", "Rosa"]]


def test_a_narrator_is_none_of_those_who_have_had_a_turn():
    chains, _ = read("Nora: I sent it.\nOwen: I read it.\n\nCHAPTER 2\n\nI resigned.")
    assert chains == [["I"], ["Nora", "I"], ["Owen", "I"]]


def test_speech_between_dashes_has_its_speakers():
    text = "— Are you cold, Owen? asked Nora.\n\n— I am, said Owen.\n\n— Then I will go."
    assert read(text)[1] == [("Nora", "Owen"), ("Owen", "Nora"), ("Nora", "Owen")]


def test_the_layout_says_who_i_is_in_another_language(monkeypatch):
    monkeypatch.setitem(globals(), "PRONOUNS", {"jeg", "deg"})
    chains, _ = read("Nora: Jeg kommer.\nOwen: Jeg ser deg.", language="no")
    assert chains == [["Nora", "Jeg", "deg"], ["Owen", "Jeg"]]


PARTS = [
    *["\n", "\n\n", "\n> ", " ", ". ", ", ", '"', "— ", " said ", "Hi ", "Dear ", "Regards,\n"],
    *["From: ", "\nTo: ", "\nSubject: ", "[9:14] ", ": ", " wrote:\n", "I ", "my ", "you ", "she "],
    *["Nora", "Owen Holt", "Mr. Holt", "I am Rosa", "the van"],
]
SPANS = st.tuples(
    st.integers(0, 40), st.integers(0, 2), st.sampled_from(KINDS), *[st.booleans()] * 3
)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(
    st.lists(st.sampled_from(PARTS), min_size=4, max_size=30).map("".join),
    st.lists(SPANS, max_size=16),
    st.randoms(use_true_random=False),
    st.sampled_from(["en", "en", "fr"]),
)
def test_any_mentions_in_any_layout_each_get_an_entity(text, spans, random, language):
    """This memory links, opens and absorbs at random, within what its hints allow."""
    document, *layout = laid_out(Document(text, language="en"))
    discourse, placer, live, opened = Discourse(), Placer(*layout), [], count()
    discourse.language = language

    def rank(hints, kept):
        for hint in hints:
            allowed = [each for each in live if hint.logits.get(each, 0) > people.NEVER]
            entity = random.choice([-1, *allowed]) if hint.given is None else hint.given
            entity = next(opened) if entity < 0 else entity
            free = [e for e in allowed if e > entity and e not in kept and hint.given is None]
            absorbed = random.choice([-1, -1, *free])
            live[:] = {*live, entity} - {absorbed, hint.absorbs}
            yield Ranked(entity, absorbed, 1.0)

    for sentence in document.sentences:
        own = document.words[sentence.first : sentence.stop]
        discourse.add(own, sentence.new_paragraph, None, *placer.take(own))
    half = document.sentences[len(document.sentences) // 2].first if document.sentences else 0
    for words in filter(None, (document.words[:half], document.words[half:])):
        rows = [(*each[1:3], *each[4:]) for each in phrases_of(words)]
        rows += [
            (a, min(a + more, len(words) - 1), *rest) for a, more, *rest in spans if a < len(words)
        ]
        rows.sort(key=lambda row: (row[0], -row[1]))
        phrases = [Phrase(n, a, b, b, *rest) for n, (a, b, *rest) in enumerate(rows)]
        outcome = discourse.read(len(words), phrases, lambda *call: list(rank(*call)))
        assert len(outcome.entities) == len(phrases)
        assert all(entity >= 0 for entity in outcome.entities)
        discourse.state = State.from_json(json.loads(json.dumps(discourse.state.to_json())))
