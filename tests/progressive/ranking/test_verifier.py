import json
import random

import pytest

from progressive.backends.base import ModelUnavailable
from progressive.problem import Problem
from progressive.program.execution import Execution
from progressive.ranking.verifier.client import close_verifiers, open_verifier
from progressive.ranking.verifier.examples import Example
from progressive.ranking.verifier.folder import (
    BadVerifier,
    Manifest,
    check_destination,
    read_manifest,
    write_manifest,
)
from progressive.ranking.verifier.labelling import labelled_by_key
from progressive.ranking.verifier.recipe import by_question, subsample
from progressive.running import run_program

PROBLEM = Problem("Share 12 pens among 5 children and 3 adults.", "1.5")


def examples_of(program, problem=PROBLEM):
    return labelled_by_key(problem, program, run_program(program, problem, recompute=False).execution)


@pytest.fixture
def hollow(tmp_path):
    """A verifier's folder whose model files are empty."""
    write_manifest(tmp_path, Manifest("id", "encoder", 64, 1, 2, (0.5,)))
    for name in ("config.json", "model.safetensors", "tokenizer_config.json"):
        (tmp_path / name).touch()
    return tmp_path


@pytest.mark.parametrize(
    ("program", "outcome", "correct"),
    [
        ("const answer = 12 / (5 + 3);", "decimal: 1.5", True),
        (
            "const adults = 3; const answer = 5 - 12;",
            "negative, below zero, ignores a number, wasted step: -7",
            False,
        ),
        ("const answer = 5 / 12 / 3;", "fraction: 5/36", False),
        ("const answer = pens;", "error: ReferenceError: pens is not defined", False),
    ],
)
def test_what_version_1_of_the_verifier_reads_does_not_change(program, outcome, correct):
    (example,) = examples_of(program)
    assert example.texts[0].startswith(outcome)
    assert example.texts[0].endswith(PROBLEM.text)
    assert example.correct is correct


def test_code_is_read_as_words_without_comments():
    example = Example("Q", "// Pens\nconst pensEach = all_pens / 8;", Execution())
    assert example.texts[1] == "pens Each = all pens / 8;"


def test_answer_that_the_key_cannot_decide_is_not_labelled():
    assert examples_of("const answer = 2 / 3;", Problem("Share 2 among 3.", "0.67")) == []


def test_programs_are_drawn_anew_and_a_later_label_holds():
    examples = [Example("Q", str(n % 9), Execution(), correct=n == 9) for n in range(10)]
    (group,) = by_question(examples)
    assert (len(group), group[0].correct) == (9, True)
    chance = random.Random(0)
    first, second = subsample(group, 3, chance), subsample(group, 3, chance)
    assert (len(first), first != second, len(subsample(group[1:], 3, chance))) == (3, True, 1)


def test_folder_of_another_kind_or_a_later_version_is_refused(hollow):
    path = hollow / "verifier.json"
    assert read_manifest(hollow).max_tokens == 64
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 2}))
    with pytest.raises(BadVerifier, match="newer"):
        read_manifest(hollow)
    path.write_text("[]")
    with pytest.raises(BadVerifier, match="no whole verifier"):
        read_manifest(hollow)
    path.unlink()
    with pytest.raises(BadVerifier, match="other files"):
        check_destination(hollow)


@pytest.mark.slow
def test_damaged_verifier_is_an_outage_that_says_what_to_do(hollow):
    with pytest.raises(ModelUnavailable, match="Train it again"):
        open_verifier(hollow).score(examples_of("12 / 8"))
    close_verifiers()
