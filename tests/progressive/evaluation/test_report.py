import math
from dataclasses import replace

import pytest

from progressive import loop
from progressive.evaluation.journal import Journal
from progressive.evaluation.measure import Method
from progressive.evaluation.outcome import Judging, Outcome, outcome_of
from progressive.evaluation.report import difference, summarise, wilson_interval
from progressive.evaluation.rows import Row
from progressive.loop import FeedbackMode, Judge, Rules
from progressive.problem import Problem
from tests.server import fence

RIGHT, WRONG, BROKEN = (fence(f"const answer = {code};") for code in ("6 * 7", "6 + 7", "six"))
PROBLEM = Problem("What is 6 times 7?", "42")


def test_report_follows_the_runs_round_by_round(solve):
    states = [
        solve(RIGHT),
        solve(BROKEN, RIGHT),
        solve(RIGHT, WRONG, "Correct.", feedback=FeedbackMode.EXPLAIN),
        solve(WRONG, RIGHT, WRONG, samples=3, ranker="vote"),
        solve(BROKEN, BROKEN, BROKEN),
    ]
    report = summarise([outcome_of(state, PROBLEM) for state in states])
    assert (report.judge, report.correct, report.oracle, report.mean_prog) == ("none", 2, 4, None)
    assert (report.by_round, report.repaired, report.spoilt) == ((0.4, 0.4, 0.4), 1, 1)
    assert report.failures == {"runtime": 4, "wrong_answer": 2, "revised": 1}
    assert (report.programs, report.reply_tokens) == (11, 12 * 7)


def test_key_judged_results_are_never_added_to_others(solve):
    waiting = solve(RIGHT)
    accepted = loop.advance(waiting, loop.Judged(1, loop.Judgment(True, Judge.TEACHER)))
    outcomes = [outcome_of(state, PROBLEM) for state in (solve(BROKEN, WRONG, RIGHT, key="42"), solve(WRONG))]
    outcomes += [outcome_of(state, replace(PROBLEM, key="")) for state in (waiting, accepted)]
    reports = [
        summarise([one for one in outcomes if one.judging == judge]) for judge in ("none", "key", "teacher")
    ]
    assert [(r.judge, r.correct, r.total, r.waiting, r.r_and_h_above_1) for r in reports] == [
        ("none", 0, 1, 0, 0),
        ("key", 1, 1, 0, 1),
        ("teacher", 1, 1, 1, 0),
    ]
    assert reports[1].by_round == (0, 0, 1)
    with pytest.raises(ValueError, match="one kind"):
        summarise(outcomes)


@pytest.mark.parametrize(
    ("correct", "total", "interval"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (29, 29, (0.883, 1))],
)
def test_interval_is_wilsons(correct, total, interval):
    assert wilson_interval(correct, total) == pytest.approx(interval, abs=1e-4)


def test_vprog_is_rescaled_only_when_the_mean_r_is_above_five():
    def mean_vprog(*tries):
        ran = [Outcome(Judging.NONE, "1", True, r=r, tries_to_run=r, vprog=math.exp(1 - r)) for r in tries]
        return summarise(ran).mean_vprog

    assert mean_vprog(1, 2) == pytest.approx((1 + math.exp(-1)) / 2)
    assert mean_vprog(10) == pytest.approx(math.exp(-0.5 * 9))


def test_difference_is_paired():
    def outcomes(marks):
        return [Outcome(Judging.NONE, "1", mark == "y") for mark in marks]

    change = difference(outcomes("y" * 60 + "n" * 40), outcomes("y" * 50 + "n" * 50))
    assert (change.accuracy, change.gained, change.lost) == (0.1, 10, 0)
    assert change.interval == pytest.approx((0.0372, 0.1589), abs=1e-3)


def test_journal_survives_a_cut_line_and_serves_no_other_evaluation(tmp_path):
    rows, method, outcome = [Row(PROBLEM)], Method("quick", Rules()), Outcome(Judging.NONE, "42", True)
    journal = Journal(tmp_path, rows, method, ["small"])
    journal.add(0, outcome)
    journal.add(1, outcome)
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:-9])
    journal.add(2, outcome)
    assert Journal(tmp_path, rows, method, ["small"]).read() == {0: outcome, 2: outcome}
    for other in [
        (rows, method, ["large"]),
        (rows, replace(method, rules=Rules(max_r=2)), ["small"]),
        (rows, replace(method, direct=True), ["small"]),
        ([Row(replace(PROBLEM, key="43"))], method, ["small"]),
    ]:
        assert Journal(tmp_path, *other).read() == {}
