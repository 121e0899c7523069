import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from progressive import loop, score
from progressive.backends.base import Reply
from progressive.failures import correction, failed_rounds
from progressive.loop import IllegalStep, Judge, Judgment, Rules, State, Status, advance
from progressive.program.execution import ErrorKind, Execution, Finding, FindingKind, ProgramError, Value

ANSWER = Value("42")
RESULTS = {
    "error": loop.Executed(Execution(error=ProgramError(ErrorKind.RUNTIME, "Boom")), None),
    "cut": loop.Executed(Execution(error=ProgramError(ErrorKind.CUT_OFF, "Cut")), None),
    "ran": loop.Executed(Execution(ANSWER), ANSWER),
    "miscopied": loop.Executed(
        Execution(ANSWER, findings=(Finding(FindingKind.MISCOPIED_NUMBER, "No"),)), ANSWER
    ),
    "warned": loop.Executed(Execution(ANSWER, findings=(Finding(FindingKind.UNUSED_GIVEN, "Hm"),)), ANSWER),
}
GENERATED = loop.Generated((), Reply("reply"), "program")


def then(state, move):
    if move in RESULTS:
        return advance(advance(state, GENERATED), RESULTS[move])
    return advance(state, loop.Judged(state.standing.number, Judgment(move == "accept", Judge.TEACHER)))


def play(moves, **rules):
    state = State(Rules(**rules))
    for move in moves.split():
        state = then(state, move)
    return state


@pytest.mark.parametrize(
    ("moves", "status", "r", "h", "prog", "vprog"),
    [
        ("ran accept", "solved", 1, 1, 1, 1),
        ("error ran accept", "solved", 2, 1, 0.368, 0.368),
        ("ran reject ran accept", "solved", 1, 2, 0.368, 1),
        ("error ran reject error ran accept", "solved", 3, 2, 0.050, 0.368),
        ("ran", "unjudged", 1, 0, None, 1),
        ("error", "generating", 2, 0, None, None),
        ("error error error", "failed", 3, 0, 0, 0),
        ("ran reject ran reject ran reject", "failed", 1, 3, 0, 1),
        ("ran reject error error error", "failed", 3, 1, 0, 1),
        ("miscopied ran accept", "solved", 2, 1, 0.368, 1),
        ("warned accept", "solved", 1, 1, 1, 1),
        ("miscopied miscopied miscopied", "unjudged", 3, 0, None, 1),
    ],
)
def test_run_is_counted_and_scored(moves, status, r, h, prog, vprog):
    state = play(moves)
    assert (state.status, state.r, state.h) == (status, r, h)
    assert (score.prog(state), score.vprog(state)) == pytest.approx((prog, vprog), abs=5e-4)


def test_last_program_that_ran_stands_when_r_is_spent():
    state = play("miscopied error error")
    assert (state.status, state.standing.number) == (Status.UNJUDGED, 1)
    assert then(state, "reject").status is Status.GENERATING


def test_key_judges_without_waiting_and_may_defer_to_the_teacher():
    state = play("ran", judge=Judge.KEY)
    assert state.effect is loop.Effect.MARK
    deferred = advance(state, loop.Deferred("Only after rounding."))
    assert (deferred.status, deferred.effect, deferred.reason) == (
        Status.UNJUDGED,
        None,
        "Only after rounding.",
    )


def test_run_that_waits_for_execute_needs_the_right_round_released():
    ready = advance(State(Rules(wait_for_execute=True)), GENERATED)
    assert (ready.status, ready.effect) == (Status.READY, None)
    with pytest.raises(IllegalStep):
        advance(ready, loop.Released(2))
    assert advance(ready, loop.Released(1)).effect is loop.Effect.EXECUTE


@pytest.mark.parametrize("moves", ["", "ran accept", "ran reject", "ran reject ran"])
def test_stale_or_doubled_judgment_is_refused(moves):
    with pytest.raises(IllegalStep):
        advance(play(moves), loop.Judged(1, Judgment(True, Judge.TEACHER)))


@pytest.mark.parametrize("event", [loop.Stopped(), loop.Resumed(), loop.Paused("x"), GENERATED])
def test_ended_run_takes_no_event(event):
    with pytest.raises(IllegalStep):
        advance(play("ran accept"), event)


def test_pause_uses_no_round():
    state = play("error")
    assert advance(advance(state, loop.Paused("Outage")), loop.Resumed()) == state


@pytest.mark.parametrize("rules", [{"max_r": 0}, {"max_h": -1}, {"max_r": 21}])
def test_rules_out_of_range_are_refused(rules):
    with pytest.raises(ValueError, match="R must be"):
        Rules(**rules)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.integers(1, 4), st.integers(0, 3), st.randoms())
def test_every_run_ends_within_r_plus_h_programs_and_survives_a_stop(max_r, max_h, random):
    state = State(Rules(max_r, max_h))
    while not state.ended:
        assert advance(advance(state, loop.Stopped()), loop.Resumed()) == state
        moves = ["reject", "reject", "accept"] if state.status is Status.UNJUDGED else list(RESULTS)
        state = then(state, random.choice(moves))
        assert len(state.rounds) <= max_r + max_h
    if state.status is Status.FAILED:
        assert state.faults >= max_r or state.rejections > max_h


@pytest.mark.parametrize(
    ("moves", "queued"),
    [
        ("ran accept", {}),
        ("error", {}),
        ("error ran", {1: 2}),
        ("ran reject ran", {}),
        ("error ran reject ran accept", {1: 3, 2: 3}),
        ("cut ran accept", {}),
        ("error error error", {3: None}),
        ("error ran reject ran reject ran reject", {4: None}),
    ],
)
def test_failed_runs_and_corrected_rounds_are_failures(moves, queued):
    state = play(moves)
    found = {round.number: correction(state, round) for round in failed_rounds(state)}
    assert {number: fixed and fixed.number for number, fixed in found.items()} == queued
