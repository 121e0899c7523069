"""Sampling, the model's own review, and examples, through a real server back end and V8."""

import json

import pytest

import progressive
from progressive import failures, loop, score
from progressive.examples import Solved, most_similar
from progressive.loop import FeedbackMode, Judge, Rules, State
from progressive.program.editing import StepEdit
from progressive.prompts import solve_messages
from progressive.records import from_json, to_json
from progressive.setups import QUICK, THOROUGH, name_of
from tests.provider import Refuse, Stream
from tests.server import fence

RIGHT, ALSO_RIGHT = fence("const answer = 6 * 7;"), fence("const a = 7;\nconst answer = a * 6;")
WRONG, BROKEN = fence("const six = 6;\nconst answer = six + 7;"), fence("const a = 6;\nconst answer = a * b;")
VOTE = {"samples": 5, "ranker": "vote"}


def last_message(provider):
    return provider.requests[-1]["messages"][-1]["content"]


def test_ranking_is_one_round_that_keeps_its_candidates_and_their_cost(solve, provider):
    state = solve(WRONG, RIGHT, BROKEN, ALSO_RIGHT, RIGHT, key="42", **VOTE)
    (round,) = state.rounds
    assert (score.prog(state), str(round.agreement), round.reply.text) == (
        1,
        "3 of 5 programs give 42",
        RIGHT,
    )
    assert [(one.result, one.count) for one in round.ranking.candidates] == [
        ("13", 1),
        ("42", 2),
        (None, 1),
        ("42", 1),
    ]
    assert (round.cost.prompt_tokens, round.cost.reply_tokens) == (55, 35)
    assert [request["temperature"] for request in provider.requests] == [0, 0.8, 0.8, 0.8, 0.8]
    assert from_json(State, json.loads(json.dumps(to_json(state)))) == state


def test_sampling_stops_once_the_vote_is_settled(solve, provider):
    state = solve(RIGHT, ALSO_RIGHT, RIGHT, **VOTE)
    assert (len(provider.requests), str(state.standing.agreement)) == (3, "3 of 3 programs give 42")


REASONED = f"Six sevens are 6 * 7 = 42.\nThe answer is 42.\n{RIGHT}"
THOROUGHLY = {"samples": THOROUGH.samples, "ranker": THOROUGH.ranker}


def test_thorough_stops_when_a_reasoned_program_and_one_written_at_once_agree(solve, provider):
    round = solve(REASONED, ALSO_RIGHT, **THOROUGHLY).standing
    assert (round.is_sure, round.reply.text, len(provider.requests)) == (True, REASONED, 2)
    assert {"role": "assistant", "content": "```javascript\n"} in provider.requests[1]["messages"]


def test_thorough_spends_its_samples_on_a_disagreement_and_is_then_unsure(solve, provider):
    round = solve(REASONED, WRONG, RIGHT, RIGHT, **THOROUGHLY).standing
    assert (round.is_sure, str(round.agreement)) == (False, "3 of 4 programs give 42")


@pytest.mark.parametrize(
    ("words", "program", "differs"),
    [
        ("The answer is 41.", "6 * 7", True),
        ("The answer is $42.00.", "6 * 7", False),
        ("The answer is 0.86.", "6 / 7", False),
        ("Here is a program in 2 lines:", "6 * 7", False),
    ],
)
def test_the_program_gives_the_answer_and_words_that_differ_are_a_doubt(solve, words, program, differs):
    state = solve(f"{words}\n{fence(f'const answer = {program};')}")
    assert state.standing.answer.text in {"42", "6/7"}
    assert [each.kind for each in state.standing.execution.findings] == ["differs_from_words"] * differs


def test_samples_that_all_fail_are_one_error(solve, provider):
    cut = Stream("```js\nconst a = 6;", finish_reason="length")
    state = solve(BROKEN, "No idea.", cut, RIGHT, RIGHT, samples=3, ranker="vote")
    assert (state.r, len(state.rounds), state.standing.answer.text) == (2, 2, "42")
    assert "a * b" in last_message(provider)


def test_outage_among_the_samples_uses_no_round(solve):
    state = solve(RIGHT, Refuse(401), **VOTE)
    assert (state.status, state.rounds) == ("paused", ())


def test_every_sample_keeps_the_code_above_an_edited_step(solve):
    edit = StepEdit(2, "Add", "Multiply", "const six = 6;\n// Multiply\n")
    rests = [f"const answer = six {sign} 7;\n```" for sign in "+**"]
    state = solve(
        *rests, state=State(Rules(feedback=FeedbackMode.TRACE, samples=3, ranker="vote"), edit=edit)
    )
    assert (state.status, state.standing.answer.text) == ("unjudged", "42")
    assert all(one.program.startswith(edit.opening) for one in state.standing.ranking.candidates)


@pytest.mark.parametrize(
    "verdict",
    [
        "The program is correct.",
        "First `const six = 6;` and then `const answer = 5;` would be wrong. The program is correct.",
        "It adds:\n```js\nconst answer = six + 7;\n```\nThe program is correct.",
        "```js\n// Six\nconst six=6\nconst answer = six + 7\n```",
        Stream("It should be:\n```js\nconst answer = 6 *", finish_reason="length"),
    ],
)
def test_model_accepts_its_program_unless_it_writes_another(solve, verdict):
    state = solve(WRONG, verdict, feedback=FeedbackMode.EXPLAIN)
    (round,) = state.rounds
    assert (state.status, state.r, round.revised, round.cost.reply_tokens) == ("unjudged", 1, False, 14)


def test_revision_counts_as_an_error_and_is_no_training_example_until_judged(solve):
    state = solve(WRONG, f"It adds, and should multiply.\n{RIGHT}", "Correct.", feedback=FeedbackMode.EXPLAIN)
    assert (state.status, state.r, state.standing.answer.text) == ("unjudged", 2, "42")
    assert sum(round.cost.reply_tokens for round in state.rounds) == 21
    assert failures.failed_rounds(state) == []
    accepted = loop.advance(state, loop.Judged(2, loop.Judgment(True, Judge.TEACHER)))
    assert [failures.failure_kind(round) for round in failures.failed_rounds(accepted)] == ["revised"]


@pytest.mark.parametrize(("old", "new"), [("6 * 7 + 6", "6 * 7"), ("6 * 70", "6 * 7")])
def test_revision_that_only_shortens_the_last_line_counts(solve, old, new):
    programs = (fence(f"const answer = {formula};") for formula in (old, new))
    assert solve(*programs, "Correct.", feedback=FeedbackMode.EXPLAIN).standing.answer.text == "42"


def test_revisions_end_with_r_and_the_last_program_that_ran_stands(solve, provider):
    state = solve(WRONG, RIGHT, BROKEN, feedback=FeedbackMode.TRACE)
    assert (state.status, state.r, state.standing.number, len(provider.requests)) == ("unjudged", 3, 2, 3)


def test_review_goes_on_after_an_outage(solve):
    paused = solve(WRONG, Refuse(401), feedback=FeedbackMode.EXPLAIN)
    state = solve("Correct.", state=loop.advance(paused, loop.Resumed()))
    assert (paused.status, state.status, len(state.rounds)) == ("paused", "unjudged", 1)


@pytest.mark.parametrize(("mode", "traced"), [(FeedbackMode.EXPLAIN, False), (FeedbackMode.TRACE, True)])
@pytest.mark.parametrize(("first", "value"), [(WRONG, "six = 6"), (BROKEN, "a = 6")])
def test_with_a_key_the_modes_shape_the_feedback_alone(solve, provider, mode, traced, first, value):
    state = solve(first, f"This line is fine:\n```js\nconst a = 6;\n```\n{RIGHT}", key="42", feedback=mode)
    assert (state.status, len(provider.requests)) == ("solved", 2)
    assert "what each of its variables works out" in last_message(provider)
    assert (value in last_message(provider)) == traced
    assert "42" not in last_message(provider)


def test_examples_follow_the_cached_opening_and_are_never_the_questions_own(solve, provider):
    own, other = (
        Solved("what is 6  times 7", "const secret = 1;"),
        Solved("What is 2 times 3?", "const x = 2;"),
    )
    solve(RIGHT, examples=(own, other))
    opening = [message.content for message in solve_messages("")[:-1]]
    sent = [message["content"] for message in provider.requests[0]["messages"]]
    assert sent == [*opening, other.question, fence(other.program), "What is 6 times 7?"]


@pytest.mark.parametrize("copy", ["3. {} [2 marks]", "Q12 {} (1 mark)", "(b) {} [3]", "Question 4: {}"])
def test_a_questions_number_and_marks_do_not_make_it_another_question(copy):
    question = "A baker has 12 trays of 8 buns. How many buns are there?"
    other = Solved(copy.format(question.replace("12", "13")), "1")
    assert most_similar(question, [Solved(copy.format(question), "1"), other]) == (other,)


def test_most_similar_gives_close_questions_with_the_closest_last():
    question = "A baker has 12 trays of 8 buns. How many buns are there?"
    texts = [
        question.upper(),
        "A baker has 3 trays of 5 buns. How many buns are there?",
        "A baker has 4 boxes of 9 pies. How many pies are there?",
        "Solve for x.",
    ]
    found = most_similar(question, [Solved(text, "1") for text in texts], most=3)
    assert [solved.question for solved in found] == [texts[2], texts[1]]
    apples = Solved("小红有8个苹果，吃了2个。", "1")
    assert most_similar("小明有3个苹果，吃了1个。", [apples], least=0.7) == (apples,)
    assert most_similar("", [apples]) == ()


def test_setups_are_named_by_what_they_do():
    assert QUICK.applied_to(Rules()) == Rules()
    assert name_of(THOROUGH.applied_to(Rules(max_r=5))) == "thorough"
    assert QUICK.adjusted("trace", samples=8).name == "trace, vote of 8"
    assert QUICK.adjusted(ranker="rsa").samples == 5


def test_python_api_takes_the_options_and_refuses_bad_ones(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    provider.script(WRONG, RIGHT, RIGHT, "Correct.")
    assert progressive.solve("What is 6 times 7?", samples=3, feedback="trace").answer == "42"
    bad = {"ranker": "best", "feedback": "loud", "samples": 0}
    for name, value in [*bad.items(), ("ranker", "lever")]:
        with pytest.raises(ValueError, match=name):
            progressive.solve("Why?", **{name: value})
    assert len(provider.requests) == 4
