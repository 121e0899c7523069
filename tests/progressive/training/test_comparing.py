import pytest

from progressive.backends.base import Listener
from progressive.evaluation.measure import Method, measure
from progressive.evaluation.outcome import Judging, Outcome
from progressive.evaluation.rows import Row
from progressive.loop import Judge, Rules
from progressive.problem import Problem
from progressive.training.comparing import METHOD, Finding, Showing, Side, finding
from tests.server import fence

RIGHT, WRONG, BROKEN = "const answer = 6 * 7;", "const answer = 6 + 7;", "const answer = six;"
OUTCOMES = {
    "1": Outcome(Judging.KEY, "42", True, r=1, h=1, prog=1.0),
    "2": Outcome(Judging.KEY, "42", True, r=1, h=2, prog=0.368),
    "0": Outcome(Judging.KEY, "13", False, r=1, h=3, prog=0.0),
}


def side(marks):
    """The held-out questions, then those already solved: right at the first try, the second, or never."""
    return Side(*(Showing([OUTCOMES[mark] for mark in group]) for group in marks.split("|")))


@pytest.mark.parametrize(
    ("programs", "right", "prog"),
    [([RIGHT], 1, 1), ([BROKEN, RIGHT], 1, 0.368), ([WRONG, RIGHT], 0, 0.368), ([WRONG] * 3, 0, 0)],
)
def test_accuracy_is_that_of_solving_with_no_judge(provider, backend, programs, right, prog):
    def solved(method):
        provider.script(*map(fence, programs))
        return measure(Row(Problem.from_text("What is 6 times 7?", "42")), method, backend, Listener())

    report = Showing([solved(METHOD)]).report
    assert (report.correct, report.mean_prog) == (right, pytest.approx(prog, abs=0.001))
    assert solved(Method("quick", Rules(judge=Judge.TEACHER))).correct == bool(right)


@pytest.mark.parametrize(
    ("new", "rivals", "expected"),
    [
        ("11100|11", ["11000|11"], Finding.BETTER),
        ("11110|10", ["11000|11"], Finding.MIXED),
        ("11000|11", ["12222|11"], Finding.MIXED),
        ("11222|11", ["11000|11"], Finding.SAME),
        ("10222|11", ["11000|11"], Finding.WORSE),
        ("11000|10", ["11000|11"], Finding.WORSE),
        ("11100|00", ["11000|11"], Finding.WORSE),
        ("11100|11", ["00000|11", "11110|11"], Finding.WORSE),
        ("1111|11", ["0000|11"], Finding.UNTESTED),
        ("|", ["|"], Finding.UNTESTED),
    ],
)
def test_only_an_adapter_that_beats_each_rival_and_spoils_nothing_is_better(new, rivals, expected):
    assert finding(side(new), list(map(side, rivals))) is expected
