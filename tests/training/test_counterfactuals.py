import random

import pytest

from entcoref.training.counterfactuals import counterfactuals, has_counterfactual
from entcoref.training.gendered_words import COUNTERPARTS, ROLES


def words(document):
    return [word.text for word in document.words]


@pytest.mark.parametrize("seed", range(5))
def test_counterfactuals_differ_only_in_gender(bracketed, seed):
    schema = bracketed("[a Tom Ray ] lent [b the old king ] his pen , as [a he ] liked him .")
    one, other = counterfactuals(schema, random.Random(seed))
    lender, borrower = words(one)[1], words(one)[4]
    assert lender != borrower
    assert {lender, borrower} <= set(ROLES)
    start = f"The {lender} lent the {borrower}"
    assert " ".join(words(one)) == f"{start} his pen , as he liked him ."
    assert " ".join(words(other)) == f"{start} her pen , as she liked her ."
    for counterfactual in one, other:
        shapes = [
            [(m.words, m.head) for m in entity.mentions] for entity in counterfactual.entities
        ]
        assert shapes == [[((0, 1), 1), ((9,), 9)], [((3, 4), 4)]]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[a Ann ] hit [b Bo ] , so [b She ] left .", True),
        ("[a The car ] hit [b a wall ] , so [b it ] fell .", False),
        ("[a Ann ] hit [b [a her ] aunt* ] .", False),
        ("[a Ann ] hit [b Bo ] .\n[b She ] left .", False),
    ],
)
def test_which_schemas_have_counterfactuals(bracketed, marked, expected):
    assert has_counterfactual(bracketed(marked)) == expected


def test_no_role_has_a_gender():
    assert COUNTERPARTS.keys().isdisjoint(ROLES)
