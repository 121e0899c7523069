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
    return edit_step(program, rows(program)[index], words)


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
