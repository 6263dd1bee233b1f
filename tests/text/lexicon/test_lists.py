import re
from pathlib import Path

from entcoref.text.lexicon import lexicons
from entcoref.text.lexicon.names import usual_gender
from entcoref.text.lexicon.pronouns import ADDRESSEE, SPEAKER
from entcoref.text.lexicon.titles import TITLES


def test_every_key_of_a_language_is_one_that_the_manual_lists():
    manual = (Path(__file__).parents[3] / "docs/text.md").read_text(encoding="utf-8")
    keys = {key for lists in lexicons().values() for key in lists}
    assert keys <= set(re.findall(r"`(\w+)`", manual))


def test_a_title_has_a_gender_and_a_group_only_where_it_shows_them():
    assert TITLES["señora"] == TITLES["mrs"] == ("feminine", "mrs")
    assert TITLES["ms"] == TITLES["aunt"] == ("feminine", None)
    assert TITLES["dr"] == TITLES["captain"] == (None, None)


def test_speaker_and_addressee_can_be_one_person():
    assert set(SPEAKER) == {"i", "me", "my", "mine", "myself"}
    assert {"you", "thou", "yourself", "yourselves"} - set(ADDRESSEE) == {"yourselves"}


def test_a_given_name_has_its_usual_gender_in_any_letter_case():
    names = "Ada", "TOM", "emma", "Rose"
    assert list(map(usual_gender, names)) == ["feminine", "masculine", "feminine", None]
