"""Formulas in the loop, on a real server back end and the real engine."""

import json
import math

import pytest

from progressive import score
from progressive.backends.base import Likelihood, Listener, Reply
from progressive.backends.fences import program_end
from progressive.evaluation.likeness import likeness
from progressive.evaluation.measure import Method, measure
from progressive.evaluation.rows import Row
from progressive.failures import failed_rounds, failure_kind
from progressive.loop import FeedbackMode, Judge, Rules, State
from progressive.prompts.formulas import outline
from progressive.solver import Problem, drive, drive_recorded
from progressive.spreadsheets import Spreadsheet, Table, read_table
from progressive.spreadsheets.replies import extract_formula

TABLE = read_table("Pupil,Mark\nAmir,62\nBea,48\nCleo,75")
QUESTION = "What is the highest mark?"


def problem(reference=""):
    return Problem.from_text(QUESTION, spreadsheet=Spreadsheet(TABLE, reference))


@pytest.fixture
def solve(provider, backend):
    def solve(*replies, reference="", **rules):
        provider.script(*replies)
        state = State(Rules(judge=Judge.KEY if reference else Judge.TEACHER, **rules))
        return drive(state, problem(reference), backend, Listener())

    return solve


def told(provider):
    return [request["messages"][-1]["content"] for request in provider.requests]


def test_errors_and_rejections_go_back_and_are_scored_like_any_other(solve, provider):
    state = solve("=BIGGEST(B2:B4)", "=B4", "```excel\n=max(b2:b4)\n```", reference="=LARGE(B2:B4,1)")
    assert (state.status, state.standing.program, state.standing.answer.text) == (
        "solved",
        "=MAX(B2:B4)",
        "75",
    )
    assert (state.r, state.h, score.prog(state)) == (2, 2, pytest.approx(math.exp(-2)))
    assert [failure_kind(round) for round in failed_rounds(state)] == ["runtime", "rejected"]
    first, second, third = told(provider)
    assert (
        first
        == f"Row|A|B\n1|Pupil|Mark\n2|Amir|62\n3|Bea|48\n4|Cleo|75\nPupil is A2:A4, Mark is B2:B4\n{QUESTION}"
    )
    assert "no function BIGGEST" in second
    assert "any values in the table" in third
    assert "LARGE" not in json.dumps(provider.requests)


def test_a_typed_in_result_goes_back_without_any_reference(solve, provider):
    state = solve("The highest mark is 75.", "=75", "=MAX(B2:B4)")
    assert [failure_kind(round) for round in failed_rounds(state)] == ["no_program", "ignores_table"]
    assert (state.status, state.r) == ("unjudged", 3)
    assert "does not depend on the table" in told(provider)[-1]


def test_a_table_that_the_reference_ignores_may_be_ignored(solve):
    assert solve("=50*2", reference="=100").r == 1


def test_under_trace_the_model_sees_each_part_and_may_revise(solve, provider):
    state = solve(
        "=MAX(B2:B4)-B3",
        "1. `MAX(B2:B4)` is the top mark.\n2. Taking B3 away is wrong.\n=MAX(B2:B4)",
        "1. `=MAX(B2:B4)` finds it.\nThe formula is correct.",
        feedback=FeedbackMode.TRACE,
    )
    assert "Find the largest of Mark (B2:B4) = 75" in told(provider)[1]
    assert [(round.program, round.revised) for round in state.rounds] == [
        ("=MAX(B2:B4)-B3", True),
        ("=MAX(B2:B4)", False),
    ]


class Reader:
    """A scorer that ties "highest" to MAX and "total" to SUM, but writes SUM more readily."""

    def score(self, messages, texts, listener):
        def log(text):
            both = messages[-1].content + text
            fits = ("highest" in both) == ("MAX" in both)
            return -(not fits) - 1.5 * text.startswith("=MAX")

        return tuple(Likelihood(log(text), 1) for text in texts)

    def generate(self, request, listener):
        return Reply("The highest?" if "MAX" in request.messages[-1].content else "The total?")


@pytest.mark.parametrize(("ranker", "chosen"), [("likelihood", "SUM"), ("reviewer", "MAX"), ("rsa", "MAX")])
def test_the_rankers_choose_among_formulas(ranker, chosen):
    formulas = ["=SUM(B2:B4)", "=75", "=MAX(B2:B4)", "=MAX("]
    state = drive_recorded(formulas, Rules(samples=4, ranker=ranker), problem(), Reader(), Listener())
    assert state.standing.program == f"={chosen}(B2:B4)"


def test_a_direct_answer_is_held_to_the_references_result(provider, backend):
    provider.script("The answer is 75.", "The answer is 62.")
    method = Method("direct", Rules(), direct=True)
    assert [measure(Row(problem("=MAX(B2:B4)")), method, backend, Listener()).correct for _ in "12"] == [
        True,
        False,
    ]
    assert "4|Cleo|75" in told(provider)[0]


def test_the_model_sees_both_ends_of_a_long_table():
    lines = outline(Table.of([["n"], *([str(number)] for number in range(1000))])).split("\n")
    assert len(lines) < 160
    assert lines[-4:] == ["...", "1000|998", "1001|999", "n is A2:A1001"]


@pytest.mark.parametrize(
    "reply",
    [
        "=SUM(B2:B4)",
        "SUM(B2:B4)",
        "=SUM(B2:B4)\n\nOr you could write:\n=B2+B3+B4",
        "=SUM(B2:B4) adds up the marks.",
        "Use `=sum(b2:b4)`, where `B2:B4` holds the marks.",
        "The formula is **=SUM(B2:B4)**.",
        "Formula: =SUM(B2:B4).",
        "```\nSUM(B2:B4)\n```",
        "```excel\n=SUM(\n  B2:B4\n)\n```\nIt gives\n= 185",
        "```=SUM(B2:B4)```",
        "<think>\n=MAX(B2:B4)\n</think>\n=SUM(B2:B4)",
        "I had\n```\n=MAX(B2:B4)\n```\nIt should be\n```\n=SUM(B2:B4)\n```",
    ],
)
def test_the_formula_is_found_however_it_is_wrapped(reply):
    assert extract_formula(reply) == "=SUM(B2:B4)"


def test_a_broken_formula_stays_whole_and_half_of_one_is_none():
    assert extract_formula("=SUM(B2:B4") == "=SUM(B2:B4"
    assert extract_formula("=B2>1 AND B3>1") == "=B2>1 AND B3>1"
    assert extract_formula("=B2+B3", cut_off=True) == extract_formula("I cannot say.") == ""


@pytest.mark.parametrize("whole", ["=SUM(B2:B4)", "=IF(B2,1,0)&B3", "```excel\n=SUM(B2:B4)\n```"])
def test_a_local_model_stops_at_the_end_of_its_formula(whole):
    assert program_end(f"{whole}\n\nThis") == len(whole)
    assert program_end(whole[:-1]) is program_end("=IF(SUM(B2)\n\n") is None


@pytest.mark.parametrize(
    ("formula", "reference", "distance", "malformed"),
    [
        ("=SUM(A1:A5)", "=sum( a1:a5 )", 0, False),
        ("=IF(A1>2,1,0)", "=IF(A1>2;1;0)", 0, False),
        ("=MAX(A1:A5)", "=SUM(A1:A5)", 1, False),
        ("=A1+A2", "=SUM(A1,A2)", 3, False),
        ('=IF(B7<3,"x","y")', '=IF(<cell1><3,<string1>,"<string2>")', 0, False),
        ("=SUM(A1:A5)", "=SUM(<cell1>:<cell2>)", 0, False),
        ("=SUM(A1+A2)", "=SUM(<cell1>)", 2, False),
        ("=SUM(Marks!A1:A5,Sales[Net])", "=SUM(<range1>,<range2>)", 0, False),
        ("=SUM(A1:A5", "=SUM(A1:A5)", 1, True),
        ("=SUM(A1:A5))", "=SUM(A1:A5)", 1, True),
        ("", "=SUM(A1:A5)", 3, True),
    ],
)
def test_formulas_are_compared_token_by_token(formula, reference, distance, malformed):
    like = likeness(formula, reference, executed=False)
    assert (like.distance, like.exact, like.malformed) == (distance, distance == 0, malformed)
