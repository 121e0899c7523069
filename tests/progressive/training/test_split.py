import itertools

import pytest

from progressive.training.split import Split, identity, split_of


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Ana has 3 boxes of 12 pens. How many pens?", "Ana has 1 box of 1,250 pens. How many pens?"),
        ("Share $4.50 among three children.", "share  $17 among twenty-one children"),
        ("Find 3/4 of an 8 m rope.", "Find 2 1/2 of a 9 m rope."),
        ("What is the 2nd term?", "What is the 11th term?"),
        ("Halve 8.", "Q3 Halve 8. [2 marks]"),
        ("Halve 8.", "1. Halve 8."),
    ],
)
def test_variants_have_their_sources_identity(first, second):
    assert identity(first) == identity(second)


@pytest.mark.parametrize(
    ("first", "second"), [("6 + 7", "6 × 7"), ("六乘七", "六加七"), ("Add 2.", "Halve 2.")]
)
def test_other_questions_have_other_identities(first, second):
    assert identity(first) != identity(second)


def test_about_a_fifth_is_held_out():
    sides = [
        split_of(identity(f"Count the {''.join(word)}k."))
        for word in itertools.product("bcdfghjklm", repeat=3)
    ]
    assert 150 < sides.count(Split.HELD_OUT) < 250


def test_identities_stay_the_same_from_release_to_release():
    assert identity("What is 6 times 7?") == "03b005893f1c4b61"
