"""The names and genders that the page starts from are those of `entcoref cast`."""

import json
from dataclasses import replace

import entcoref
from entcoref.cli import main
from entcoref.views.figure import figure_of


def rows(document):
    return {row.label: row for row in figure_of(document).rows}


def test_a_person_has_the_row_that_the_command_writes(marked, tmp_path):
    story = marked(
        "[Mrs. Vane|0] sat. " * 5
        + "([Mrs. Edith Vane's)|0] [ma'am|0], [Ma'am|0], [Ann and Mrs. Vane|0], [he|0], [he|0]. "
        + "[Fenwick|0] and [Fenwick|0]. [Tom Holt|1] is [Tom|1]. [He|1] is."
    )
    entcoref.write([story], tmp_path / "story.jsonl")
    assert main(["cast", str(tmp_path / "story.jsonl"), "-o", str(tmp_path / "cast.jsonl")]) == 0
    written = map(json.loads, (tmp_path / "cast.jsonl").read_text("utf-8").splitlines())
    shown = [(e.name, [*e.names], [*e.doubtful], e.gender) for e in rows(story).values()]
    assert shown == [
        (e["names"][0], e["names"], e.get("doubtful", []), e["gender"]) for e in written
    ]
    name, names, doubtful, gender = shown[0]
    assert (name, gender) == ("Mrs. Vane", "feminine")
    assert "Fenwick" in doubtful and {"Ma'am", "Ann and Mrs. Vane"}.isdisjoint(names)


def test_of_two_chains_of_one_person_only_one_has_each_name(marked):
    found = rows(marked("[Tom Holt|0] is [Tom Holt|0], [Tom|0] and [Tom|0]. Then [Tom Holt|1]."))
    assert found["0"].name == found["1"].name == "Tom Holt"
    assert (found["1"].names, found["1"].doubtful) == ((), ("Tom Holt",))


def test_a_place_is_sure_of_its_name_unless_another_shares_it(marked):
    story = marked("[Agra|0] and [Agra|0]. [Paris|1] is not [Paris|2]. [the fort|3], [it|3].")
    found = rows(story.with_entities(replace(each, type="place") for each in story.entities))
    assert [found[label].names for label in "0123"] == [("Agra",), (), (), ()]


def test_a_casts_own_name_is_kept_but_a_pronoun_does_not_become_one(marked):
    story = marked("[Nora|0] saw [her|1], and [she|1] ran.")
    nora, other = story.entities
    linked = replace(nora, link="n", _name="The heroine"), replace(other, link="o", _name="her")
    found = rows(story.with_entities(linked))
    assert (found["0"].name, found["0"].names) == ("The heroine", ("The heroine", "Nora"))
    assert found["1"].names == ()
