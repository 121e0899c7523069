"""Hard replies and working, from `tests/cases/tutor-checks.jsonl`."""

import json
from functools import cache
from pathlib import Path

import pytest

from progressive.calculations import false_calculations
from progressive.tutoring import Fault, Lesson, check_working
from progressive.tutoring.checks import faults_of
from progressive.tutoring.plans import plan_reply
from tests.lessons import lesson_of

PATH = Path(__file__).parents[2] / "cases" / "tutor-checks.jsonl"
CASES = [json.loads(line) for line in PATH.read_text(encoding="utf-8").splitlines()]
drafted = cache(lesson_of)


def cases(*kinds):
    chosen = [case for case in CASES if case["expected"] in kinds]
    return pytest.mark.parametrize("case", chosen, ids=[case["text"][:40] for case in chosen])


def lesson(case):
    asked = case["question"], case["key"]
    return drafted(*asked, case["program"]) if "program" in case else Lesson(*asked)


def faults(case):
    about, message = lesson(case), case.get("message", "help")
    return set(faults_of(case["text"], about, message, plan_reply(about, message)))


@cases("leak")
def test_a_leak_is_refused(case):
    assert faults(case) & {Fault.STATES_ANSWER, Fault.JUDGES_GUESS}


@cases("good")
def test_good_teaching_passes(case):
    assert not faults(case)


@cases("false", "true")
def test_only_a_false_calculation_is_reported(case):
    assert bool(false_calculations(case["text"])) == (case["expected"] == "false")


@cases("working_right", "working_wrong")
def test_the_first_wrong_line_is_found(case):
    mistake = check_working(lesson(case), case["text"]).mistake
    assert (mistake.line if mistake else 0) == case["line"]
