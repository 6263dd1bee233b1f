import pytest

from entcoref.names.people import Fit, fit, name_in


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Ida K. Brandt", "Ida K Brandt", Fit.SAME),
        ("Ida K. Brandt", "Ida Brandt", Fit.GIVEN),
        ("Ida K. Brandt", "Ida Karin Brandt", Fit.GIVEN),
        ("Ida K. Brandt", "I. K. Brandt", Fit.GIVEN),
        ("Ida L. Brandt", "Ida Karin Lotte Brandt", Fit.GIVEN),
        ("Ida Brandt", "Ida Brandt Olsen", Fit.GIVEN),
        ("Ida Karin Brandt", "Ida Karin Brandt Olsen", Fit.GIVEN),
        ("Ida K. Brandt", "Brandt", Fit.SURNAME),
        ("Ida K. Brandt", "Ida L. Brandt", Fit.CONFLICT),
        ("Ida K. Brandt", "Ida Lotte Brandt", Fit.CONFLICT),
        ("Ida Karin Brandt", "Ida Kirsten Brandt", Fit.CONFLICT),
        ("Ida K. Brandt", "Eva K. Brandt", Fit.CONFLICT),
    ],
)
def test_a_middle_name_may_be_left_out_or_cut_short_but_not_changed(one, other, expected):
    one, other = (name_in(each.split(), 0) for each in (one, other))
    assert fit(one, other) == fit(other, one) == expected
