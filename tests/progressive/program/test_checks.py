from dataclasses import replace

import pytest

from progressive.program.checks import check_against_question, check_program
from progressive.program.execution import FindingKind, Value
from progressive.sandbox import shared_sandbox


def kinds(question, program):
    return [finding.kind for finding in check_against_question(question, program)]


@pytest.mark.parametrize(
    ("given", "copy"),
    [
        ("73,094,509", "7309459"),
        ("73,094,509", "73049509"),
        ("73,094,509", "730945099"),
        ("73 094 509", "73_094_609"),
        ("73,094,509", "73094"),
        ("54,607,857,690,619,467", "5460785769061967n"),
        ("54,607,857,690,619,467", 'BigInt("54607857960619476")'),
        ("$1,234.56", "1234.65"),
        ("4,500,000", "450000"),
        ("2.5 million", "250000"),
    ],
)
def test_miscopied_number_goes_to_the_model_with_both_numbers(given, copy):
    (finding,) = check_against_question(f"Share {given} among 7.", f"\nconst answer = {copy} / 7;")
    assert finding.goes_to_model
    assert finding.line == 2
    assert given.lstrip("$") in finding.message
    assert copy.removeprefix('BigInt("').removesuffix('")') in finding.message


@pytest.mark.parametrize(
    ("question", "program"),
    [
        ("Share 73,094,509 among 7.", "// 7309459\nconst answer = 73094509 / 7;"),
        ("Add 123,456 and 123,457.", "const answer = 123456 + 123457;"),
        ("Grow 200 by 12.345%.", "const answer = 200 * 1.12345;"),
        ("Halve $1,234.56, in cents.", "const answer = 123456 / 2;"),
        ("Double 2.5 million.", "const answer = 2500000 * 2;"),
        ("Double 6.022 × 10^23.", "const answer = 6.022e23 * 2;"),
        ("Give 2/3 of 12 on the 4th at 5:30, to 7 decimal places.", "const answer = 2 / 3 * 12;"),
        ("Solve 3x = 12.", 'const answer = solve("3*x = 12");'),
        ("Find the mean of 120,150,180.", "const answer = mean(120, 150, 180);"),
        ("Add 1234,567,890.", "const answer = 1234 + 567 + 890;"),
        ("Double 1234567,5.", "const answer = 1234567.5 * 2;"),
        ("Double 1,23,456.", "const answer = 123456 * 2;"),
        ("Double 12345 1/2.", "const answer = 12345.5 * 2;"),
        ("Count the numbers below 100000.", "let answer = 0;\nfor (let n = 1; n <= 99999; n++) answer++;"),
        ("How far in 2 hours 30 minutes at 80 km/h?", "const answer = 2.5 * 80;"),
        ("How far in 2 hours and 30 minutes at 80 m a minute?", "const answer = 150 * 80;"),
        ("What does $40 a year come to in 18 months?", "const answer = 40 * 1.5;"),
        ("Take 25% of 80.", "const answer = 80 / 4;"),
    ],
)
def test_faithful_program_has_no_finding(question, program):
    assert kinds(question, program) == []


@pytest.mark.parametrize(
    "program", ["const answer = 12 * 5;", "const fee = 3;\nconst more = fee * 2;\nconst answer = 12 * 5;"]
)
def test_given_that_the_answer_does_not_depend_on_is_a_warning(program):
    (finding,) = check_against_question("12 tickets cost $5 each, plus a $3 fee.", program)
    assert finding.kind is FindingKind.UNUSED_GIVEN
    assert "gives 3," in finding.message
    assert not finding.goes_to_model


@pytest.mark.parametrize(
    "program",
    [
        "const answer = 60;",
        'console.log("60")',
        "const total = 12 * 5;\nconsole.log(total);\nconst result = 60;\nconst answer = result;",
        "function solve() { return 60; }\nsolve();",
    ],
)
def test_typed_result_is_a_warning(program):
    assert kinds("What is 12 times 5?", program) == [FindingKind.TYPED_RESULT]


def test_caret_goes_to_the_model_unless_the_question_is_about_bits():
    (finding,) = check_against_question("Square 5.", "const answer = 5 ^ 2;")
    assert finding.goes_to_model
    assert "**" in finding.message
    assert kinds("What is 5 XOR 2?", "const answer = 5 ^ 2;") == []


PROGRAM = """const a = 987654321 * 123456789 % 1000 - 1 / 3;
const b = Math.sqrt(8) * Math.PI / (1 + Math.sqrt(3));
const c = Math.round(-2.5) + round(-2.5) + Number((a / 7).toFixed(3)) + Number(7n / 2n) + Math.ceil(b);
const d = Math.sin(2) * 10 + Math.log(1) + Math.round(0.25) + (2 ** 40 >> 3) % 2;
let answer = 1000;
for (let year = 0; year < 6; year++) answer *= 1.035;"""


def test_sympy_agrees_with_a_true_execution(execute):
    assert check_program("", PROGRAM, execute(PROGRAM), shared_sandbox()) == ()


@pytest.mark.parametrize(
    ("line", "wrong"),
    [
        (1, Value("805/3")),
        (2, Value("pi*sqrt(6) + pi*sqrt(2)", decimal="12.1")),
        (4, Value("9.0929", exact=False)),
    ],
)
def test_sympy_disagrees_with_a_wrong_value_and_blocks_approval(execute, line, wrong):
    execution = execute(PROGRAM)
    steps = tuple(replace(step, value=wrong) if step.line == line else step for step in execution.steps)
    (finding,) = check_program("", PROGRAM, replace(execution, steps=steps), shared_sandbox())
    assert finding.blocks_approval
    assert finding.line == line
    assert wrong.text in finding.message


def test_sympy_catches_a_function_that_v8_gets_wrong(execute):
    program = "Math.floor = Math.ceil;\nconst answer = Math.floor(7 / 2);"
    (finding,) = check_program("", program, execute(program), shared_sandbox())
    assert finding.message == "The program got 4 here, but a second calculation gives 3."
