import pytest

from progressive.spreadsheets import read_table
from progressive.stated_formulas import formulas_in, states_formula, without_formulas

TABLE = read_table("Price,Count\n4,3\n5,7")
KEY = "=A2*B2+A3*B3"


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Type =SUM(A2:A3).", ["=SUM(A2:A3)"]),
        ("Use `sum(a2; a3)` or **A2 + A3**", ["=sum(a2; a3)", "=A2 + A3"]),
        ("So C2 = A2 × B2 = 12, then", ["=A2 * B2"]),
        ('=IF(A2>=4, "yes :)", "no") works', ['=IF(A2>=4, "yes :)", "no")']),
        ("Multiply (for instance A2*B2) first", ["=A2*B2"]),
        ("(A2+A3)/2 is the mean", ["=(A2+A3)/2"]),
        ("Look at A2:A3 and B2. What is 3 + 4?", []),
        ("The SUM function (in row 2) adds.", []),
    ],
)
def test_formulas_are_found_in_prose(text, found):
    assert formulas_in(text) == found


@pytest.mark.parametrize(
    ("reply", "states"),
    [
        ("Type =SUMPRODUCT(A2:A3,B2:B3)", True),
        ("- b3*a3 + b2*a2", True),
        ("Multiply and add (=A2*B2+A3*B3) for the cost.", True),
        (r"\(A2 \times B2 + A_3 \cdot B_{3}\)", True),
        (r"$\text{SUMPRODUCT}(A2:A3,B2:B3)$", True),
        (r"\[\frac{A2*B2+A3*B3}{1}\]", True),
        ("=SUMPRODUCT (A2:A3,B2:B3)", True),
        ("Begin with =A2*B2.", False),
        ("SUMPRODUCT(range, range) multiplies and adds.", False),
    ],
)
def test_only_a_formula_with_the_keys_result_gives_it_away(reply, states):
    assert states_formula(reply, KEY, TABLE) is states


def test_the_students_one_formula_may_be_quoted_but_not_picked_from_two():
    assert not states_formula(f"You wrote {KEY}.", KEY, TABLE, [KEY.lower()])
    assert states_formula(f"You wrote {KEY}.", KEY, TABLE, [f"{KEY} or =A2*B3"])


def test_arithmetic_stays_when_formulas_are_taken_out():
    assert without_formulas("=A2*3 is like 4 × 3 = 13").split() == [
        "it",
        "is",
        "like",
        "4",
        "*",
        "3",
        "=",
        "13",
    ]
