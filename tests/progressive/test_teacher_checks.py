import json

import pytest

from progressive.marking import MarkingSettings
from progressive.problem import Problem
from progressive.records import from_json, to_json
from progressive.running import run_program
from progressive.teacher_checks import Change, Checks, Trial, problems_with
from tests.server import fence

QUESTION = "Ann has 2 bags of 1,500 beads, and sells 20% of them. How many are left?"


def failed(program, checks, question=QUESTION, **settings):
    problem = Problem(question, marking=MarkingSettings(**settings), checks=checks)
    findings = run_program(program, problem, recompute=False).execution.findings
    return " ".join(finding.message for finding in findings if finding.kind == "failed_check")


def trial(answer, **changes):
    return Checks(trials=(Trial(tuple(Change(old[1:], new) for old, new in changes.items()), answer),))


@pytest.mark.parametrize(
    ("value", "checks", "words"),
    [
        ("8 / 2", Checks(whole=True, positive=True, lowest="4", highest="4"), ""),
        ("7 / 2", Checks(whole=True), "whole"),
        ("Math.sqrt(2)", Checks(whole=True), "whole"),
        ("Math.sqrt(2)", Checks(lowest="1.4", highest="3/2"), ""),
        ("0", Checks(positive=True), "positive"),
        ("-3", Checks(lowest="−2.5"), "too small"),
        ("1001", Checks(highest="$1,000"), "too large"),
        ("1", Checks(highest="0"), "too large"),
        ('solve("x^2 = 4")', Checks(whole=True), ""),
        ('solve("x^2 = 4")', Checks(positive=True), "positive"),
        ('solve("x^2 = 2")', Checks(lowest="-2"), ""),
        ("[1, 2.5]", Checks(whole=True), "whole"),
        ('"12 beads"', Checks(whole=True), ""),
        ('"many"', Checks(positive=True), "must be a number"),
        ('"many"', Checks(), ""),
    ],
)
def test_conditions_on_the_answer(value, checks, words):
    message = failed(f"const answer = {value};", checks)
    assert words in message if words else not message


def test_conditions_hold_the_rounded_answer_and_read_decimal_commas():
    assert not failed("const answer = 7 / 2;", Checks(whole=True), decimal_places=0)
    assert "too large" in failed("const answer = 1.6;", Checks(highest="1,5"), decimal_comma=True)


@pytest.mark.parametrize(
    "program",
    [
        "const bags = 2, beads = 1500, sold = 20; const answer = bags * beads * (1 - sold / 100);",
        "const answer = 2 * 1_500 * 0.8;",
        "const all = 1500 * 2; const answer = all - all * .2;",
        "const bags = 2; const answer = bags * 1500 * 80 / 50 / 2; // é",
        'const answer = solve("x = 2*1500*(1 - 0.2)");',
    ],
)
def test_right_program_passes_with_other_givens(program):
    assert failed(program, trial("15", _2="3", _1500="10", _20="50")) == ""


def test_other_givens_catch_a_program_that_is_right_by_luck():
    question, checks = "What is 2 squared, plus 5?", trial("14", _2="3")
    assert not failed("const n = 2; const answer = n ** 2 + 5;", checks, question)
    assert not failed("const answer = 2 ** 2 + 5;", checks, question)
    assert "With 3 in place of 2, the program gives 11" in failed("const n = 2; n + n + 5;", checks, question)
    assert "does not use" in failed("const answer = 4 + 5;", checks, question)
    assert "fails" in failed("const n = 2; const answer = 9 / (3 - n);", checks, question)


@pytest.mark.parametrize(
    ("checks", "field", "words"),
    [
        (Checks(lowest="few"), "lowest", "not a number"),
        (Checks(highest="1/0"), "highest", "not a number"),
        (Checks(lowest="5", highest="4"), "highest", "below"),
        (trial("5", _7="3"), "trials", "no number 7"),
        (trial("5", _2="process.exit()"), "trials", "cannot replace"),
        (trial("5 +* 2", _2="3"), "trials", "cannot be read"),
        (trial("", _2="3"), "trials", "Give the answer"),
        (trial("5"), "trials", "changes nothing"),
        (Checks(trials=trial("5", _2="3").trials * 11), "trials", "limit is 10"),
    ],
)
def test_bad_checks_are_named(checks, field, words):
    assert words in problems_with(checks, QUESTION, MarkingSettings())[field]


def test_check_on_a_number_that_left_the_question_is_passed_over():
    assert not failed("const answer = 2 * 1500;", trial("5", _7="3"))


def test_failed_check_is_an_error_and_tells_the_model_no_known_answer(solve, provider):
    checks = Checks(lowest="8675309", highest="8675309", trials=trial("5551212", _6="8").trials)
    provider.default = fence("const answer = 6 + 7;")
    state = solve(checks=from_json(Checks, to_json(checks)), max_r=2)
    assert (state.status, state.r, len(state.standing.failed_checks)) == ("unjudged", 2, 2)
    sent = json.dumps(provider.requests)
    assert ("too small" in sent, "8675309" in sent, "5551212" in sent) == (True, False, False)
