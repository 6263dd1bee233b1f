from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref.cues import forms
from entcoref.cues.forms import Forms, name_of_label
from entcoref.names.people import Fit, Name, fit

NAMES = st.builds(
    Name,
    st.sampled_from(["", "", "mr", "mrs", "dr"]),
    st.lists(
        st.sampled_from(["margaret", "maggie", "m", "ben", "benjamin", "holt", "vane"]),
        min_size=1,
        max_size=3,
    ).map(tuple),
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(NAMES, max_size=12), NAMES)
def test_the_index_finds_what_a_search_of_every_form_does(earlier, name):
    known = Forms()
    for each in earlier:
        known.add(each)
    latest = sorted(dict.fromkeys(reversed(earlier)), key=lambda each: each != name)
    expected = [(str(each), fit(name, each)) for each in latest if fit(name, each)]
    assert known.related(name) == Forms(known.to_json()).related(name) == expected


def test_the_form_that_has_gone_unused_for_longest_is_forgotten(monkeypatch):
    monkeypatch.setattr(forms, "MOST_FORMS", 2)
    nora, owen, paul = map(name_of_label, ["Nora Holt", "Owen Vane", "Paul Vane"])
    known = Forms(map(str, [nora, owen, nora, paul]))
    assert [each in known for each in (nora, owen, paul)] == [True, False, True]
    assert known.related(name_of_label("Owen")) == []
    assert known.related(name_of_label("Vane")) == [(str(paul), Fit.SURNAME)]


def test_a_label_is_a_name_in_any_case_and_an_address_is_none():
    labels = "Nora Holt", "nora_holt", "NORA  HOLT"
    assert set(map(name_of_label, labels)) == {Name("", ("nora", "holt"))}
    assert set(map(name_of_label, ["nora@example.org", "", "_", "7"])) == {None}
