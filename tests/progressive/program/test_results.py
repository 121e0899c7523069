"""A program's result is what it means, or an error that says how to repair it."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from progressive.program.checks import check_program
from progressive.program.execution import FindingKind, Value
from progressive.sandbox import shared_sandbox


def rows(name):
    lines = (Path(__file__).parents[2] / "cases" / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


BY_KIND = rows("program-results-by-kind.jsonl")


@pytest.mark.parametrize("case", rows("program-results.jsonl"), ids=lambda case: case["answer"])
def test_program_gives_what_it_means_or_an_error(execute, case):
    execution = execute(case["program"])
    assert execution.error or execution.answer.text == case["answer"]


@pytest.mark.parametrize("case", [c for c in BY_KIND if "advice" not in c], ids=lambda case: case["kind"])
def test_clear_program_gives_its_meaning_and_sympy_agrees(execute, case):
    execution = execute(case["program"])
    assert (execution.error, execution.answer.text) == (None, case["answer"])
    findings = check_program("", case["program"], execution, shared_sandbox())
    assert FindingKind.RECOMPUTED_DIFFERENTLY not in [finding.kind for finding in findings]


@pytest.mark.parametrize("case", [c for c in BY_KIND if "advice" in c], ids=lambda case: case["kind"])
def test_doubtful_program_is_told_how_to_repair_it(execute, case):
    execution = execute(case["program"])
    assert execution.answer is None
    assert case["advice"] in execution.error.message


def test_sympy_rounds_a_half_away_from_zero_too(execute):
    program = "const answer = Math.round(-5 / 2);"
    execution = execute(program)
    as_in_javascript = replace(execution, steps=(replace(execution.steps[0], value=Value("-2")),))
    (finding,) = check_program("", program, as_in_javascript, shared_sandbox())
    assert finding.message.endswith("gives -3.")


def test_long_text_is_still_built_in_time_where_splices_are_followed(answer_of):
    program = 'let s = "^";\nfor (let i = 0; i < 20000; i++) s += i % 10;\nconst answer = s.length;'
    assert answer_of(program) == "20001"
