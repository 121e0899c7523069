import json
from pathlib import Path

import pytest

from progressive.marking import Verdict, mark
from progressive.program.checks import check_program
from progressive.sandbox import shared_sandbox

QUESTIONS = [
    json.loads(line)
    for line in (Path(__file__).parents[2] / "cases/secondary.jsonl").read_text(encoding="utf-8").splitlines()
]


@pytest.mark.parametrize("row", QUESTIONS, ids=lambda row: row["topic"])
def test_secondary_school_question_is_solved(execute, row):
    execution = execute(row["program"])
    assert execution.answer.exact
    assert mark(row["answer"], execution.answer.text).verdict is Verdict.CORRECT
    findings = check_program(row["question"], row["program"], execution, shared_sandbox())
    assert not [finding for finding in findings if finding.goes_to_model or finding.blocks_approval]


@pytest.mark.parametrize(
    ("program", "answer"),
    [
        ('solve("x^2 - 4 >= 0")', "x <= -2 or x >= 2"),
        ('solve("x^2 + 1 = 0")', "no real solutions"),
        ('solve("sqrt(x + 2) == x")', "x = 2"),
        ('solve("1/(x - 1) = x/(x - 1)")', "no real solutions"),
        ('solve("ln(x) + ln(x - 1) = ln(6)")', "x = 3"),
        ('solve(["ln(x) - ln(y) = ln(2)", "x*y = 8"])', "x = 4, y = 2"),
        ('solve("(x - 1)^2/(x - 1) = 0")', "no real solutions"),
        ('solve("x^(2/3) = 4")', "x = -8 or x = 8"),
        ('Math.max(...solve("1000*(1 + r)^10 = 2000"))', "-1 + 2^(1/10)"),
        ('solve("15% * x = 30")', "x = 200"),
        ('solve(["cos(x°) = 1/2", "0 <= x <= 360"])', "x = 60 or x = 300"),
        ("const a = -3; solve(`x = ${a}^2 + ${a}`)", "x = 6"),
        ('const d = differentiate("x^2 + x"); expand(`2*${d} - ${d}^2`)', "1 - 4*x^2"),
        ('substitute("x^(1/3)", { x: -8 })', "-2"),
        ('integrate("x^(2/3)", -1, 1)', "1.2"),
        ('solve("2^x = 10")', "x = ln(10)/ln(2)"),
        ('solve("x^3 - 2x - 5")', "~x = 2.0945514815423265915"),
        ('solve(["x^3 = 4x", "x > 0"])', "x = 2"),
        ('solve(["sin(x) = 1/2", "0 <= x <= 2*pi"])', "x = pi/6 or x = 5*pi/6"),
        ('solve("v = u + a*t", "t")', "t = (-u + v)/a"),
        ('solve("a*x = 6", { a: 4 })', "x = 1.5"),
        ("solve(1, -5, 6)", "x = 2 or x = 3"),
        ("const x = solve(`${1 / 3} * x = 2`); [x + 1, x[0], x.x, x === 6]", "7, 6, 6, true"),
        ('const [x, y] = solve(["x + y = 3", "x - y = 1"]); x * 10 + y', "21"),
        ('substitute("x*y", solve(["x + y = 3", "x - y = 1"]))', "2"),
        ('simplify("(x^2 - 1)/(x + 1)")', "x - 1"),
        ('simplify("sqrt(50)") * Math.sqrt(2)', "10"),
        ("factor(360)", "2^3*3^2*5"),
        ('differentiate("x^4", "x", 2)', "12*x^2"),
        ('differentiate("x^4", { x: 2 })', "32"),
        ('2 * integrate("1/x", 1, 2)', "2*ln(2)"),
        ('integrate("e^(-x)", 0, Infinity)', "1"),
        ('try { answer = solve("2x = 8"); } catch { answer = 0; }', "x = 4"),
        ("function solve(x) { return x + 1; }\nconst sum = 2; solve(sum)", "3"),
        (
            "[gcd(12, 18), lcm([4, 6]), factorial(20), combinations(52, 5)]",
            "6, 12, 2432902008176640000, 2598960",
        ),
        ("[round(-2.5), round(1.005, 2), roundSignificant(0.012345, 2)]", "-3, 1.01, 0.012"),
        (
            "[mean(1, 2), median([4, 1, 3, 2]), mode([0.5, 1 / 2, 2]), standardDeviation(1, 2, 3)]",
            "1.5, 2.5, 0.5, sqrt(6)/3",
        ),
    ],
)
def test_function_gives_its_result(answer_of, program, answer):
    assert answer_of(program) == answer


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        ("solve(x ** 2 - 4)", "use quotes"),
        ("solve((x) => x - 4)", "text in quotes"),
        ("solve(\"__import__('os').getpid()\")", "could not be read"),
        ('solve("a*x = 6")', "more unknowns"),
        ('solve(["a + e = 10", "a - e = 2"])', "other letters"),
        ('solve(["sin(x) = 1/2", "0 <= x <= 360"])', "radians"),
        ('solve("1,200*x = 3,600")', "without commas"),
        ('differentiate("3t^2", "x")', "which has t"),
        ('differentiate("abs(x)", { x: 0 })', "corner"),
        ('integrate("sqrt(x)", -1, 1)', "not defined"),
        ('solve("sin(x) = 0")', "Add a range"),
        ('solve(["x + y = 1", "2x + 2y = 2"])', "infinitely many"),
        ('solve("x^2 = 4") + 1', "Pick one"),
        ('expand("x + 2") + 1', "joins algebra as text"),
        ('differentiate("x^3", 2)', "gradient at a point"),
        ('integrate("1/x", 0, 1)', "not a finite number"),
        ("factorial(2.5)", "whole numbers"),
    ],
)
def test_wrong_call_says_how_to_repair_it(execute, call, advice):
    error = execute(f"\n{call}").error
    assert error.line == 2
    assert advice in error.message


def test_replay_repeats_no_output_or_step(execute):
    execution = execute('console.log("start");\nconst f = expand("(x + 1)^2");\nconst answer = solve(f);')
    assert execution.output == "start\n"
    assert [step.working.partition("}")[0] for step in execution.steps] == [r"\text{Expand ", r"\text{Solve "]


@pytest.mark.parametrize(
    ("call", "working"),
    [
        ('solve("3*x + 7 = 22")', r"\text{Solve }3 x+7 = 22"),
        ('expand("3*(x+4)")', r"\text{Expand }3 \left(x+4\right)"),
        ('simplify("2*3*y")', r"\text{Simplify }2 \times 3 y"),
        ('simplify("3*x*y + 2*(1/2)")', r"\text{Simplify }3 x y+2 \times \left(\frac{1}{2}\right)"),
    ],
)
def test_a_coefficient_is_written_as_in_a_textbook(execute, call, working):
    assert execute(f"const answer = {call};").steps[0].working == working
