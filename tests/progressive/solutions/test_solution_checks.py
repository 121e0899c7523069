from dataclasses import replace

import pytest

from progressive.marking import MarkingSettings
from progressive.solutions.checks import errors_in, warnings_in
from progressive.solutions.drafting import draft
from progressive.solutions.script import Basis, Script, ScriptStep
from tests.authoring import basis_of


@pytest.fixture(scope="module")
def basis():
    question = "Ann sells 9 of her 16 eggs at $2 each. How much does she make?"
    return basis_of(question, "const eggs = 9;\nconst answer = eggs * 2;")


@pytest.mark.parametrize(
    ("hint", "excerpt"),
    [
        ("Note that 16 - 9 = 8.", "16 - 9 = 8"),
        ("So [step 1] × 3 = 28.", "9 × 3 = 28"),
        (r"Here $\frac{16}{2} = 6$.", r"\frac{16}{2} = 6"),
        ("Use [step 7].", "[step 7]"),
        ("Use [working 1].", "[working 1]"),
        ("Use [step 1 here.", "[step 1"),
        ("The answer is $19.", "19"),
    ],
)
def test_what_is_false_or_dead_blocks_and_shows_where(basis, hint, excerpt):
    (problem,) = errors_in(replace(draft(basis), hints=("Read it.", hint)), basis)
    assert (str(problem.place), problem.excerpt) == ("Hint 2", excerpt)


@pytest.mark.parametrize(
    "conclusion",
    ["She makes $19.", "She makes $16.", "She makes $18.20.", "It is -18.", "She makes [step 1].", ""],
)
def test_a_final_sentence_without_the_answer_blocks(basis, conclusion):
    (problem,) = errors_in(replace(draft(basis), conclusion=conclusion), basis)
    assert problem.place.section == "conclusion"
    assert "which is 18" in problem.message


@pytest.mark.parametrize(
    "conclusion", ["$18.00 for 9 eggs", "Eighteen dollars.", "[step 2]", "9 × 2 = [answer]"]
)
def test_the_right_answer_may_be_typed_or_inserted(basis, conclusion):
    assert errors_in(replace(draft(basis), conclusion=conclusion), basis) == []


@pytest.mark.parametrize("hint", ["You get [answer].", "You get [step 2].", "She makes eighteen dollars."])
def test_a_hint_that_gives_the_answer_away_only_warns(basis, hint):
    script = replace(draft(basis), hints=("Think of the 9 eggs.", hint))
    assert errors_in(script, basis) == []
    assert [str(problem.place) for problem in warnings_in(script, basis)] == ["Hint 2"]


@pytest.mark.parametrize(
    ("key", "step", "conclusion", "places"),
    [
        ("", "Angles on a line: 180 - 70 = 110.", "So they are equal.", []),
        ("", "Angles on a line: 180 - 70 = 100.", "", ["Step 1"]),
        ("110°", "Use the line.", "The angle is 100°.", ["The final sentence"]),
        ("110°", "Use the line.", "The angle is 110°.", []),
        ("", "It is [answer].", "", ["Step 1"]),
        ("", " ", "Done.", ["Step 1"]),
    ],
)
def test_a_solution_by_hand_is_checked_too(key, step, conclusion, places):
    problems = errors_in(Script((ScriptStep(step),), conclusion), Basis("Prove it.", key, MarkingSettings()))
    assert [str(problem.place) for problem in problems] == places


def test_a_result_that_the_model_typed_into_its_program_warns():
    basis = basis_of(
        "Buy 3 shirts at $12.50 and a $7 hat.", "const shirts = 38.5;\nconst answer = shirts + 7;"
    )
    (problem,) = warnings_in(draft(basis), basis)
    assert (str(problem.place), problem.excerpt) == ("Step 1", "38.5")


@pytest.mark.parametrize(
    ("key", "settings", "count"), [("3.33 m", {}, 1), ("3.33 m", {"decimal_places": 2}, 0)]
)
def test_an_answer_that_the_key_would_not_accept_warns(key, settings, count):
    basis = basis_of("Cut 10 m into 3.", "const answer = 10 / 3;", key, **settings)
    assert sum("would not accept" in problem.message for problem in warnings_in(draft(basis), basis)) == count
