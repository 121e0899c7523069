import pytest

from progressive.program.editing import continued, edit_step, outline
from progressive.program.statements import statements
from progressive.sandbox import shared_sandbox

PROGRAM = """// Price in €
const price   =  4 ;

// Number of pens
const pens = 3;
// Add them
const answer = price + pens;"""
LOOP = """let total = 0;
for (let day = 1; day <= 3; day++) {
  if (day > 1) {
    // Double on later days
    total += 2 * day;
  } else total += day;
}
const answer = total;
console.log(answer);"""


def rows(program):
    return outline(program, shared_sandbox().execute(program))


def edit(program, index, words="Multiply them"):
    return edit_step(program, rows(program), index, words)


def test_header_comes_before_its_body_and_that_before_its_else():
    assert [(each.depth, each.code) for each in statements(LOOP)][1:5] == [
        (0, "for (let day = 1; day <= 3; day++)"),
        (1, "if (day > 1)"),
        (2, "total += 2 * day;"),
        (2, "total += day;"),
    ]


def test_statements_inside_a_loop_follow_its_step_without_a_value():
    shown = [(row.number, row.words) for row in rows(LOOP)]
    assert [number for number, _words in shown] == [1, 2, 0, 0, 0, 3]
    assert shown[3] == (0, "Double on later days")


def test_program_that_does_not_parse_is_split_into_lines():
    broken = "// Pens\nconst pens = 3;\nconst answer = (pens *;"
    assert [row.words for row in rows(broken)] == ["Pens", "Line 3"]
    assert edit(broken, 1).opening == "// Pens\nconst pens = 3;\n// Multiply them\n"


def test_steps_after_an_error_can_be_edited_too():
    assert len(rows("const a = 1;\nconst b = c;\nconst answer = b;")) == 3


def test_edit_keeps_all_above_byte_for_byte_and_replaces_the_comment():
    changed = edit(PROGRAM, 2)
    assert changed.opening == PROGRAM[: PROGRAM.index("// Add")] + "// Multiply them\n"
    assert changed.was == "Add them"


@pytest.mark.parametrize(
    ("program", "opening"),
    [
        ("const a = 1; const answer = a + 2;", "const a = 1; \n"),
        ("const a = 1, answer = a + 2;", "const a = 1, \n"),
        ("const a = 1; // One\nconst answer = a + 2; // Add", "const a = 1; // One\n"),
    ],
)
def test_step_that_shares_a_line_is_cut_at_its_own_start(program, opening):
    assert edit(program, 1).opening == f"{opening}// Multiply them\n"


def test_words_cannot_leave_their_comment():
    changed = edit(PROGRAM, 2, "Times\nanswer = 1;\u2028``` */")
    assert changed.opening.endswith("\n// Times answer = 1; ''' */\n")


@pytest.mark.parametrize(
    "before",
    [
        "{opening}",
        "",
        "{opening}// Price\nconst price = 5;\nconst pens = 3;\n// Multiply\n",
        "const price = 4;\nconst pens = 3;\n",
    ],
)
def test_continuation_keeps_the_opening_even_if_the_model_starts_again(before):
    changed = edit(PROGRAM, 2)
    written = before.format(opening=changed.opening) + "const answer = price * pens;"
    assert continued(changed, written) == f"{changed.opening}const answer = price * pens;"


def test_continuation_inside_a_loop_survives_a_model_that_starts_again():
    changed = edit(LOOP, 3, "Triple on later days")
    again = LOOP.replace("2 * day", "3 * day").replace("Double", "Treble")
    program = continued(changed, changed.opening + again)
    assert program.startswith(changed.opening)
    assert shared_sandbox().execute(program).answer.text == "16"


def test_continuation_with_no_code_is_no_program():
    changed = edit(PROGRAM, 2)
    assert continued(changed, changed.opening.strip()) == ""


@pytest.mark.parametrize(
    "program",
    [
        "const [a, b] = [4, 3];\nconst answer = a + b;",
        "(() => {\n  const a = 4;\n  const answer = a + 3;\n  console.log(answer);\n})();",
    ],
)
def test_model_may_start_again_however_the_program_opens(program):
    changed = edit(program, 1)
    assert shared_sandbox().execute(continued(changed, changed.opening + program)).answer.text == "7"


def test_each_declarator_has_the_comment_on_its_own_line():
    program = (
        "const price = 4, // Cost of one pen\n  pens = 3; // How many pens\nconst answer = price * pens;"
    )
    assert [row.words for row in rows(program)][:2] == ["Cost of one pen", "How many pens"]
    assert edit(program, 1).opening.startswith("const price = 4, // Cost of one pen\n")


def test_statements_of_a_switch_can_be_edited():
    program = "let answer = 1;\nswitch (2) {\n  case 2:\n    // Add four\n    answer += 4;\n    break;\n}"
    assert rows(program)[-1].words == "Add four"


@pytest.mark.parametrize(
    ("words", "step", "value"),
    [
        ("Total cost: 4 × 3", "// Total cost\nconst step3 = price * pens;", "12"),
        ("4 x 3", "pens = 3;\nconst step3 = price * pens;", "12"),
        ("Total = £4 times 3 = £12.", "// Total\nconst step3 = price * pens;", "12"),
        ("Cost of 10: 4 * 10 = 40", "// Cost of 10\nconst step3 = price * 10;", "40"),
        ("Answer: 4", "// Answer\nconst answer = price;", "4"),
        ("Change: 20 − (4 + 3)", "const step3 = 20 - (price + pens);", "13"),
        ("Halves: 4 ÷ 1/2", "price / (1 / 2);", "8"),
        ("Discount: 25% of 4", "25 / 100 * price;", "1"),
        ("Each: 1,250.5 divided by 5", "1250.5 / 5;", "250.1"),
        ("Side: √(4² + 3²)", "Math.sqrt(price ** 2 + pens ** 2);", "5"),
        ("Square: (-4)^2", "(-price) ** 2;", "16"),
        ("Area: π × 3²", "Math.PI * pens ** 2;", "9*pi"),
        ("Third: ⅓ of 2 million", "1 / 3 * 2000000;", "2000000/3"),
        ("Speed: 210 km ÷ 7 hours", "210 / 7;", "30"),
        ("Overnight: −4 − 3", "-price - pens;", "-7"),
        ("Each:20 ÷ 3 = 6.67", "// Each\nconst step3 = 20 / pens;", "20/3"),
        ("Cost of 10 pens (£) = 10 × 4", "// Cost of 10 pens (£)\nconst step3 = 10 * price;", "40"),
        ("The total is 4 × 3", "// The total\nconst step3 = price * pens;", "12"),
        ("Step 3: Total: 4 × 3", "// Step 3: Total\nconst step3 = price * pens;", "12"),
        ("With tax: 4 × (1 + 10%)", "price * (1 + 10 / 100);", "4.4"),
        ("Final answer: 4 × 3", "const answer = price * pens;", "12"),
        ("Volume: 4³", "price ** 3;", "64"),
        ("Area: 4 × 3 ÷ 3", "price * 3 / 3;", "4"),
        ("Number of boxes: 4", "const step3 = 4;", "4"),
        ("Pens: 7", "const step3 = 7;", "7"),
    ],
)
def test_a_calculation_that_the_teacher_types_is_written_by_the_computer(words, step, value):
    changed = edit(PROGRAM, 2, words)
    assert changed.opening.startswith(PROGRAM[: PROGRAM.index("// Add")])
    assert changed.opening.endswith(f"{step}\n")
    assert shared_sandbox().execute(continued(changed, changed.opening)).answer.text == value


@pytest.mark.parametrize(
    "words",
    [
        "Total cost: the price times 3",
        "Share in the ratio 2 : 5",
        "The ratio: 2 : 5",
        "Leaves at: 10:30",
        "Solve 3x + 7 = 22",
        "Equation: 3x + 7 = 22",
        "Substitute x = 3",
        "Mass: 2 kg + 300 g",
        "Sale price: 80 - 10%",
        "Total: 4 +",
        "Total: 4 × 3, then add the delivery",
        "Total: 4; globalThis.x = 1",
        "Total:",
        "Add the delivery: 5",
        "Square root of: 144",
        "Buses, rounded up: 130 ÷ 50",
        "Buses: 20 ÷ 3 = 7",
        "Total: 4 × 3 = 12-5",
        "Total: 4 × 3 = 12 + 5 = 17",
        "Time: 2h 30",
        "Remainder: 17 % 5",
        "Third: 0.(3)",
        "Solve x + y = 4 + 5",
        "Each: 4 ÷ 0 = 1",
        "Two angles added",
        "Half",
        "Half of the total",
        "Cost: 2 adults plus 3 children",
        "Cost: 3 times the price",
        "10% off the price",
        "Total: double it",
        "Add 4 × 3",
        "Divide by 4",
        "Minus 9",
        "- 9",
        "Left: take away 9",
        "Total: + 15",
    ],
)
def test_words_that_are_not_one_plain_calculation_are_left_to_the_model(words):
    assert edit(PROGRAM, 2, words).opening.endswith(f"const pens = 3;\n// {words}\n")


def test_a_typed_calculation_uses_only_names_that_still_hold_their_value():
    program = "let sum = 4;\nsum += 1;\nconst step4 = 6;\nconst answer = sum;"
    assert edit(program, 3, "Total cost: 4 + 6").opening.endswith("const step5 = 4 + step4;\n")
    assert not edit(LOOP, 3, "Triple: 3 × 2").is_dictated


def test_a_typed_calculation_follows_the_notebook_s_decimal_comma():
    changed = edit_step(PROGRAM, rows(PROGRAM), 2, "Kosten: 4 × 1,250", decimal_comma=True)
    assert changed.opening.endswith("price * 1.25;\n")


def test_model_may_start_again_after_a_typed_calculation():
    changed = edit(PROGRAM, 2, "Total cost: 4 × 3")
    again = "const price = 4;\nconst pens = 3;\nconst step3 = 7;\nconst answer = step3 + 1;"
    assert shared_sandbox().execute(continued(changed, changed.opening + again)).answer.text == "13"


def test_a_typed_number_that_could_mean_two_things_stands_for_no_step():
    program = "const cost = 84;\nconst cats = 7;\nconst eggs = 4;\nconst hens = 4;\nconst answer = cost;"
    changed = edit_step(program, rows(program), 4, "Each day: 84 ÷ 7 ÷ 4", constants={7})
    assert changed.opening.endswith("const step5 = cost / 7 / 4;\n")


def test_nothing_follows_a_typed_answer():
    changed = edit(PROGRAM, 2, "The answer: 4 × 3")
    assert continued(changed, f"{changed.opening}const answer = 7;") == changed.opening
    reassigned = "let answer = 10;\nanswer += 1;"
    assert not edit(reassigned, 1, "Answer: 10 ÷ 2").is_dictated


@pytest.mark.parametrize(
    ("words", "comment"), [("A // b: 4 × 3", "A // b"), ("4 × 3", ""), ("Times them", "Times them")]
)
def test_an_edit_knows_the_teacher_s_words_in_its_comment(words, comment):
    assert edit(PROGRAM, 2, words).comment == comment
