import pytest

from progressive.sandbox import shared_sandbox
from progressive.solutions.new_givens import Edit, differ_only_in_numbers, outgrown_numbers

BILL = "const bill = 37.5;\n// Three friends\nconst friends = 3;\nconst answer = bill / friends;"
FENCE = "const length = 8;\nconst width = {};\nconst answer = 2 * (length + width);"


@pytest.mark.parametrize(
    ("text", "old", "new", "program", "answer"),
    [
        ("{} friends share $37.50. What does each pay?", "Three", "Five", BILL, "7.5"),
        ("{} friends share $37.50. What does each pay?", "Three", "Twenty-five", BILL, "1.5"),
        ("{} friends share $37.50. What does each pay?", "Three", "6", BILL, "6.25"),
        ("Three friends share ${}. What does each pay?", "37.50", "1,200", BILL, "400"),
        ("Find the perimeter of an 8 cm by {} cm rectangle.", "5", "2", FENCE.format(5), "20"),
        ("Find the perimeter of an 8 cm by {} cm rectangle.", "2", "5", FENCE.format(2), "26"),
        ("A car goes {} km in 3 hours. Find its speed.", "210", "240", "const answer = 210 / 3;", "80"),
        ("Take {}% off £80.", "15", "20", "const answer = 80 * 0.85;", "64"),
        ("Find {}% of 80.", "15", "2.5", "const answer = 80 * 0.15;", "2"),
        ("Find the area of a square of side {}.", "7", "9", "const answer = 7 * 7;", "81"),
        ("Solve 3x + 5 = {}.", "23", "35", 'const answer = solve("3x + 5 = 23");', "x = 10"),
        ("What is {}?", "12 minus 5", "5 minus 12", "const answer = 12 - 5;", "-7"),
        ("What is half of {} million?", "3", "5", "const answer = 3000000 / 2;", "2500000"),
        ("Find {} × 3.7.", "4", "6", "const answer = round(4 * 3.7, 4);", "22.2"),
        ("Pens cost 40p. I buy {}. Find the cost.", "3 pens", "1 pen", "const answer = 3 * 40;", "40"),
    ],
)
def test_a_changed_given_is_carried_into_the_program(text, old, new, program, answer):
    carried = Edit(text.format(old), text.format(new)).carried(program)
    assert shared_sandbox().execute(carried).answer.text == answer
    assert differ_only_in_numbers(program, carried)
    assert outgrown_numbers(carried, text.format(new), [text.format(old)]) == ()


def test_the_steps_words_follow_the_given():
    edit = Edit("Three friends share $37.50.", "Five friends share $37.50.")
    assert "// Five friends\n" in edit.carried(BILL)


def test_a_decimal_comma_is_one_number():
    edit = Edit("Was kosten 4 Hefte zu 1,50 €?", "Was kosten 4 Hefte zu 2,25 €?", decimal_comma=True)
    assert edit.carried("const answer = 4 * 1.5;") == "const answer = 4 * 2.25;"


@pytest.mark.parametrize(
    ("old", "new", "program"),
    [
        ("Add 14 and 12.", "Multiply 14 and 13.", "const answer = 14 + 12;"),
        ("Add 14 and 12.", "Add 14, 3 and 12.", "const answer = 14 + 12;"),
        ("A rectangle is 5 by 5. Find its area.", "A rectangle is 5 by 2. Find its area.", "5 * 5"),
        ("Find the perimeter: 8 by 2.", "Find the perimeter: 8 by 3.", "const answer = 2 * (8 + 2);"),
        ("Take 50% off 80.", "Take 20% off 80.", "const answer = 80 * 0.5;"),
        ("Walk 1.5 hours at 60 m a minute.", "Walk 2 hours at 60 m a minute.", "const answer = 90 * 60;"),
        ("Find half of 90.", "Find a third of 90.", "const answer = 90 / 2;"),
        ("Find 7².", "Find 7³.", "const answer = 7 ** 2;"),
        ("Find 20% of 0.2.", "Find 30% of 0.2.", "const answer = 0.2 * 0.2;"),
    ],
)
def test_nothing_is_carried_where_a_numbers_role_is_in_doubt(old, new, program):
    assert (Edit(old, new).changes_numbers, Edit(old, new).carried(program)) == (True, None)


def test_a_number_that_only_an_earlier_wording_had_is_named():
    [finding] = outgrown_numbers(BILL, "Five pay $37.50.", ["Three pay $37.50."])
    assert finding.message == "The program uses 3, which the question no longer says."


def test_another_operation_is_another_method():
    assert not differ_only_in_numbers("const answer = 14 + 12;", "const answer = 14 * 12;")
