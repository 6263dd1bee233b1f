import json
import pickle
from dataclasses import replace

import pytest

from entcoref import Document, EntcorefError, EntcorefWarning, Entity, Quotation, read, write
from entcoref.evaluation.alignment import project
from entcoref.linking.merging import merge_linked


@pytest.fixture
def story():
    lines = "Tom met Ann .", '" Hello , " said Thomas .', "They left ."
    document = Document.from_words([line.split() for line in lines])
    tom, ann, thomas, they = (
        Entity(number, (document.mention([word], word),), "person")
        for number, word in enumerate([0, 2, 9, 11])
    )
    entities = tom, ann, thomas, replace(they, members=(thomas, ann))
    quotation = Quotation(14, 25, '" Hello , "', thomas, ann, 0.9)
    return replace(document, entities=entities, quotations=(quotation,))


def links(document):
    """The speaker, the addressee and the members, as places among the document's own entities."""
    places = {id(entity): place for place, entity in enumerate(document.entities)}
    (quotation,) = document.quotations
    named = quotation.speaker, quotation.addressee, *document.entities[-1].members
    return [each and places[id(each)] for each in named]


def test_links_follow_renumbering(story):
    renumbered = story.with_entities(replace(each, id=3 - each.id) for each in story.entities)
    assert links(renumbered) == [2, 1, 2, 1]
    assert renumbered.quotations[0].speaker.id == 1


def test_links_follow_a_merge(story):
    ids = "tom", "ann", "tom", "both"
    linked = story.with_entities(map(lambda e, link: replace(e, link=link), story.entities, ids))
    assert links(merge_linked(linked, {})) == [0, 1, 0, 1]


def test_a_link_to_a_dropped_entity_is_dropped(story):
    assert links(story.with_entities(story.entities[2:])) == [0, None, 0]
    assert replace(story, entities=()).quotations[0].speaker is None


def test_links_survive_other_words(story):
    key = Document.from_words([[story.text[:7], *story.text[8:].split()]])
    assert links(project(story, key)) == [2, 1, 2, 1]


def test_members_of_each_other_can_be_compared_shown_and_pickled(story):
    tom, ann, *rest = story.entities
    both = story.with_entities([replace(tom, members=(ann,)), replace(ann, members=(tom,)), *rest])
    assert both.entities[0].members[0].members[0] is both.entities[0]
    assert pickle.loads(pickle.dumps(both)) == both
    assert repr(both.entities) == repr(story.entities)
    assert "speaker=2, addressee=1" in repr(both.quotations)


def test_json_gives_them_back(story):
    values = json.loads(json.dumps(story.to_dict()))
    expected = {"start": 14, "end": 25, "speaker": 2, "addressee": 1, "score": 0.9}
    assert values["quotations"] == [expected]
    assert [each["members"] for each in values["entities"]] == [[], [], [], [2, 1]]
    assert values["entities"][0]["aliases"] == ["Tom"]
    again = Document.from_dict(values)
    assert (again.quotations, links(again)) == (story.quotations, [2, 1, 2, 1])


def test_version_one_has_neither(story):
    old = Document.from_dict(story.to_dict() | {"format_version": 1})
    assert (len(old.entities), old.quotations, old.entities[-1].members) == (4, (), ())


@pytest.mark.parametrize(
    ("quotation", "cause"),
    [
        ({"start": 0, "end": 99}, "not within the text"),
        ({"start": 0, "end": 3, "speaker": 7}, '"speaker" is 7, which is no entity'),
        ({"start": 0, "end": 3, "addressee": [1]}, '"addressee" should be a whole number'),
        ({"start": 0, "end": 3, "score": 2}, "outside 0 to 1"),
        ("Hello", "a quotation should be an object"),
    ],
)
def test_a_bad_quotation_is_refused_with_its_cause(story, quotation, cause):
    with pytest.raises(EntcorefError, match=cause):
        Document.from_dict(story.to_dict() | {"quotations": [quotation]})


def test_members_are_split_antecedents_to_udapi_and_to_us(story, tmp_path):
    udapi, path = pytest.importorskip("udapi"), tmp_path / "out.conllu"
    with pytest.warns(EntcorefWarning, match="hold: 1 quotation$"):
        write([story], path)
    theirs = udapi.Document()
    theirs.from_conllu_string(path.read_text(encoding="utf-8"))
    members = theirs.coref_entities[-1].split_ante
    assert [each.mentions[0].head.form for each in members] == ["Thomas", "Ann"]
    (ours,) = read(path)
    assert [each.name for each in ours.entities[-1].members] == ["Thomas", "Ann"]
    write([ours.with_entities(replace(each, members=()) for each in ours.entities)], path)
    assert "SplitAnte" not in path.read_text(encoding="utf-8")


def test_one_member_is_no_split_antecedent(story, tmp_path):
    with pytest.warns(EntcorefWarning, match="1 SplitAnte link$"):
        write([story.with_entities(story.entities[2:])], tmp_path / "out.conllu")
    assert "SplitAnte" not in (tmp_path / "out.conllu").read_text(encoding="utf-8")


def test_a_split_antecedent_that_is_no_entity_is_named(tmp_path):
    row = "1\tWe\t_\tX\t_\t_\t0\troot\t_\tEntity=(e1)|SplitAnte=e9<e1"
    (tmp_path / "in.conllu").write_text(f"# global.Entity = eid\n{row}\n")
    with pytest.warns(EntcorefWarning, match="in.conllu:2: SplitAnte 'e9<e1' does not link"):
        (document,) = read(tmp_path / "in.conllu")
    assert document.entities[0].members == ()


@pytest.mark.parametrize("format", ["conll2012", "e2e", "csv"])
def test_other_formats_say_once_what_they_drop(story, tmp_path, format):
    with pytest.warns(EntcorefWarning, match="2 quotations, 4 SplitAnte links") as caught:
        write([story, replace(story, id="again")], tmp_path / "out", format=format)
    assert len(caught) == 1
