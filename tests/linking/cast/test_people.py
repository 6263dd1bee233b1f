"""Who is listed, under which names, and with what counts."""

from dataclasses import replace

import pytest

from entcoref.cues.cast import cast_of
from entcoref.linking.cast.network import edges
from entcoref.linking.cast.people import people_of
from entcoref.linking.cast.work import PASSAGE, Work


def work_of(*documents):
    work = Work()
    for document in documents:
        work.add(document)
    return work


@pytest.fixture
def people(story):
    return lambda marked, cast=None, **links: people_of(work_of(story(marked, links=links)), cast)


@pytest.fixture
def called(people):
    """The people of a text with one sentence for each name of each chain."""

    def of(**chains):
        uses = ((label, name) for label, names in chains.items() for name in names.split("|"))
        return people(" ".join(f"Then [{label} {name}] came." for label, name in uses))

    return of


def test_a_full_name_leads_from_the_given_name_to_the_title(called):
    [nora] = called(a="Nora|Nora|Nora|Mrs. Holt|Mrs. Holt|Mrs Holt|Nora Holt|she")
    assert (nora.id, nora.gender, nora.mentions, nora.named) == ("nora-holt", "feminine", 8, 7)
    assert (nora.names, nora.doubtful) == (["Nora Holt", "Nora", "Mrs. Holt"], [])


@pytest.mark.parametrize(
    "stray", ["Mrs. Holt", "Edgar Holt", "Fenwick", "the Doctor", "Sir", "Owen and Nora"]
)
def test_a_name_that_a_wrong_link_brought_is_not_given_to_the_row(called, stray):
    [owen] = called(a=f"Owen Holt|Owen Holt|Owen Holt|Mr. Holt|Mr. Holt|{stray}|{stray}|he")
    assert owen.names == ["Owen Holt", "Mr. Holt"]
    assert owen.doubtful == ([] if " and " in stray else [stray])


def test_someone_is_known_by_a_plain_full_name_or_an_epithet_and_not_by_a_title(called):
    found = called(
        a="Nora|Nora|Nora|Miss Nora Holt|Miss Nora Holt|Nora Holt",
        b="the Doctor|the Doctor|the Doctor",
        c="Sir|Sir|Sir",
    )
    assert [each.name for each in found] == ["Nora Holt", "the Doctor"]


def test_a_name_that_a_relative_could_bear_is_in_doubt(called):
    nora, ida = called(
        a="Nora|Nora|Nora|Nora Holt|Miss Holt|Miss Holt|she", b="Ida|Ida|Ida Holt|she"
    )
    assert (nora.names, nora.doubtful) == (["Nora Holt", "Nora"], ["Miss Holt"])
    assert ida.names == ["Ida Holt", "Ida"]


def test_a_name_that_two_people_are_called_is_in_neither_row(called):
    found = called(a="Tom Vane|Tom Vane|Tom", b="Tom Reed|Tom Reed|Tom")
    assert [(each.names, each.doubtful) for each in found] == [
        (["Tom Vane"], ["Tom"]),
        (["Tom Reed"], ["Tom"]),
    ]


def test_a_piece_of_someone_better_known_has_no_sure_name(called):
    _, piece = called(a="Nora Holt|Nora Holt|Nora|Nora", b="Miss Nora")
    assert (piece.name, piece.names) == ("Miss Nora", [])


def test_a_name_that_is_mostly_another_word_is_in_doubt(people):
    [will] = people(
        "[a Will Vane] sat. Will it rain? Will it snow? Will it hail? [a Will] rose. Will it?"
    )
    assert (will.names, will.doubtful) == (["Will Vane"], ["Will"])


def test_chains_with_one_name_are_one_person_unless_they_disagree(called):
    [owen] = called(a="Owen Holt|Owen|he", b="Mr. Owen Holt", c="Owen")
    assert owen.mentions == 5
    two = called(a="Robin|Robin|he", b="Robin|she")
    assert [(each.id, each.names) for each in two] == [("robin", []), ("robin-2", [])]


def test_documents_are_parts_of_one_work(story):
    work = work_of(story("Rain.\n[a Ida] sat.", "one"), story("[a Ida] and [b Tom] left.", "two"))
    found = [(p.name, p.mentions, p.first.document, p.first.line) for p in people_of(work)]
    assert found == [("Ida", 2, "one", 2), ("Tom", 1, "two", 1)]


def test_a_casts_ids_names_and_genders_stand(people):
    cast = cast_of([{"id": "N", "names": ["Nora", "Mrs. Vane"], "gender": "feminine"}])
    text = "[a Nora] wed. [a Mrs. Vane] left [a Nora Holt] behind. [b Nora] stayed."
    nora, other = people(text, cast, a="N", b="nora")
    assert (nora.id, nora.gender) == ("N", "feminine")
    assert nora.names == ["Nora", "Mrs. Vane", "Nora Holt"]
    assert (other.id, other.names) == ("nora", [])


def test_groups_places_and_silent_strangers_are_not_listed(people):
    found = people(
        '[c The porter] bowed to [d a man], and [c he] said, <c> "This way."/> '
        "[both The Holts] took [a Ida] to [town Dover]."
    )
    assert [each.name for each in found] == ["Ida", "The porter"]


def test_a_narrator_is_listed_from_their_first_word(people):
    text = "[a I] woke.\n[a I] rose, and [a I] ate.\n"
    assert [each.name for each in people(text)] == ["the narrator"]
    [named] = people(text + '<> "Come, [a Fenwick]."/>')
    assert (named.name, named.first.line) == ("Fenwick", 1)


def test_speech_that_was_not_found_makes_no_narrator(people):
    assert people('[a A maid] said, "[a I] came, [a I] saw, [a I] left."') == []


def test_a_title_shows_a_person_where_there_are_no_types(story):
    document = story("[a Mrs. Holt] went to [b Dover].")
    untyped = document.with_entities(replace(each, type=None) for each in document.entities)
    assert [each.name for each in people_of(work_of(untyped))] == ["Mrs. Holt"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_someone_first_appears_where_they_are_named(people, end):
    [ida] = people(f"[a She] left.{end}{end}Then [a Ida] came.")
    assert ida.first.line == 3


@pytest.mark.parametrize(
    ("names", "gender"),
    [
        ("Fenwick|she", "feminine"),
        ("Fenwick|she|he", None),
        ("Fenwick" + 12 * "|she", None),
        ("Mr. Fenwick|she|she", "masculine"),
        ("Charles|she", None),
        ("Charles", None),
        (10 * "Charles|" + "she", "feminine"),
    ],
)
def test_a_gender_is_given_only_where_it_is_clear(called, names, gender):
    assert called(a=names)[0].gender == gender


def test_words_inside_anothers_speech_are_counted_once(people):
    ida, tom = people("""[a Ida] said, <a> "[b Tom] cried, <b> 'I won't go—not now.'/>"/>""")
    assert (ida.speeches, ida.words, tom.words) == (1, 7, 0)


def test_a_labelled_turn_is_speech(story):
    work = work_of(story("[a Ida]: Is [c Sam] in?\n[b Tom]: No.\nNot yet.\n[a Ida]: Good."))
    people = people_of(work)
    assert [(each.name, each.words) for each in people] == [("Ida", 4), ("Sam", 0), ("Tom", 3)]
    assert {pair: e["words"] for pair, e in edges(people, work).items()} == {(0, 2): 1, (2, 0): 3}


def test_a_text_without_paragraphs_is_not_one_meeting(story):
    work = work_of(story("[a Ida] met [b Tom]. " + PASSAGE * "It rained. " + "[c Sam] woke."))
    assert list(edges(people_of(work), work)) == [(0, 1), (1, 0)]


def test_a_stray_mark_makes_no_other_name(called):
    [found] = called(a="Mrs. Holt|Mrs. Holt|Mrs. Holt's)|Mrs. Holt--I")
    assert (found.name, found.names) == ("Mrs. Holt", ["Mrs. Holt"])
