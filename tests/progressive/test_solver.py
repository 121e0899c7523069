"""The loop on a real server back end, real V8 and the real marker."""

import json

import pytest

import progressive
from progressive import loop
from progressive.backends.base import Reply
from progressive.loop import FeedbackMode, Judge
from progressive.program.editing import edit_step, outline
from progressive.program.extract import extract_program
from progressive.prompts import solve_messages, with_plain_numbers
from progressive.running import run_program
from progressive.solver import Problem
from tests.provider import Refuse, Stream
from tests.server import fence

QUESTION = "What is 6 times 7?"
RIGHT, WRONG = fence("const answer = 6 * 7;"), fence("const answer = 6 + 7;")


def last_message(provider):
    return provider.requests[-1]["messages"][-1]["content"]


def test_error_goes_back_with_its_line_and_the_whole_conversation(solve, provider):
    broken = fence("const a = 6;\nconst answer = a * price;")
    state = solve(broken, RIGHT)
    first, second = (request["messages"] for request in provider.requests)
    assert second[:-1] == [*first, {"role": "assistant", "content": broken}]
    assert "line 2:\nconst answer = a * price;" in second[-1]["content"]
    assert (state.r, state.standing.answer.text) == (2, "42")


def test_simple_feedback_says_only_that_the_program_is_wrong(solve, provider):
    solve(fence("const answer = price;"), RIGHT, feedback=FeedbackMode.SIMPLE)
    assert "wrong" in last_message(provider)
    assert "price" not in last_message(provider)


def test_model_never_sees_the_key(solve, provider):
    state = solve(WRONG, WRONG, WRONG, key="8675309")
    assert (state.status, state.h) == ("failed", 3)
    assert "8675309" not in json.dumps(provider.requests)
    assert "13 is not right" in last_message(provider)


def test_teachers_reason_reaches_the_model(solve, provider):
    rejection = loop.Judged(1, loop.Judgment(False, Judge.TEACHER, "Multiply {them}, do not add."))
    solve(RIGHT, state=loop.advance(solve(WRONG), rejection))
    assert "Multiply {them}, do not add." in last_message(provider)


def test_model_that_repeats_itself_is_sampled(solve, provider):
    solve(WRONG, WRONG, RIGHT, key="42")
    assert [request["temperature"] > 0 for request in provider.requests] == [False, False, True]


def test_miscopied_number_goes_back_like_an_error(solve, provider):
    programs = [fence(f"const answer = {number} * 3;") for number in (7309450, 73094509)]
    state = solve(*programs, question="What is 73,094,509 times 3?")
    assert (state.r, state.standing.answer.text) == (2, "219283527")
    assert "has 7309450," in last_message(provider)


def test_reply_without_a_program_is_an_error(solve):
    state = solve("It is 42.", RIGHT)
    assert (state.r, state.rounds[0].execution.error.kind) == (2, "no_program")


def test_cut_off_reply_is_not_run_and_uses_no_round(solve):
    state = solve(Stream("```js\nconst a = 6;", finish_reason="length"), RIGHT, key="42")
    assert (state.status, state.r, len(state.rounds)) == ("solved", 1, 1)


def test_model_that_is_always_cut_off_does_not_go_on_for_ever(solve, provider):
    provider.default = Stream("```js\nconst a = 6;", finish_reason="length")
    state = solve(max_r=2)
    assert (state.status, state.standing, len(provider.requests)) == ("failed", None, 4)


def test_bad_credentials_pause_the_run_and_use_no_round(solve):
    state = solve(Refuse(401))
    assert (state.status, state.rounds, state.r) == ("paused", (), 1)


def test_answer_is_rounded_only_where_the_question_asks(solve):
    third = fence("const answer = 2 / 3;")
    asked = solve(third, question="What is 2 divided by 3, to 2 decimal places?", key="0.67")
    assert (asked.status, asked.standing.answer.text) == ("solved", "0.67")
    unasked = solve(third, question="What is 2 divided by 3?", key="0.67")
    assert (unasked.status, unasked.standing.answer.text, unasked.h) == ("unjudged", "2/3", 0)
    assert "round" in unasked.reason


def test_python_api_solves_executes_and_marks(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    provider.script(RIGHT)
    result = progressive.solve(QUESTION, expect="42")
    assert (result.status, result.answer, result.prog) == ("solved", "42", 1)
    assert progressive.execute("1 / 7 + 1 / 6").answer.text == "13/42"
    assert progressive.mark("3/4", "0.75").verdict == "correct"


def test_prompts_examples_are_right():
    replies = [m.content for m in solve_messages("Solve x = 1.") if m.role == "assistant"]
    ran = [
        run_program(extract_program(each), Problem.from_text("?", ""), reply=Reply(each)) for each in replies
    ]
    assert [finding for each in ran for finding in each.execution.findings] == []
    answers = [each.answer.text for each in ran]
    assert answers == [
        *("7391028455/2917", "35", "295077982362", "32"),
        *("a = 7, b = 1", "(y - 2)*(3*y - 4)", "999", "x = -3 or x = 4/3"),
    ]


@pytest.mark.parametrize(
    ("question", "numbers"),
    [
        ("Share $1,234,567.50 among 12.", "1234567.50; 12"),
        ("Add $1{,}000$ to 5.", "1000; 5"),
        ("Add -1,250 to 7-3.", "-1250; 7; 3"),
        ("Plot (3,400) and 7.", None),
        ("Find the mean of 120,135,150.", None),
        ("Find the mean of 3, 4 and 500.", None),
        ("Plot (1,2) and (10,20).", None),
    ],
)
def test_numbers_with_separators_are_repeated_plainly(question, numbers):
    assert with_plain_numbers(question) == (f"{question}\nNumbers: {numbers}" if numbers else question)


def test_decimal_commas_are_repeated_as_points():
    assert with_plain_numbers("Add 1.250,5 to 3,142.", decimal_comma=True).endswith("Numbers: 1250.5; 3.142")


@pytest.mark.parametrize(
    ("question", "offered"),
    [
        ("Factorise 12.", True),
        ("Résous 3t + 1 = 7.", True),
        ("Multiply out (a + 2)(a − 3).", True),
        ("A factory makes 3 cars a day at $5/car. How many in 4 days?", False),
        ("A 5m rope costs 45p. What do 7 cost?", False),
    ],
)
def test_algebra_functions_follow_the_common_opening_where_they_may_be_needed(question, offered):
    messages, opening = solve_messages(question), solve_messages("")[:-1]
    assert messages[: len(opening)] == opening
    assert any("standardDeviation" in message.content for message in messages) == offered


TWO_STEPS = fence("// Six\nconst six = 6;\n// Add seven\nconst answer = six + 7;")


def edited(state, words="Multiply by seven"):
    round = state.standing
    edit = edit_step(round.program, outline(round.program, round.execution), 1, words)
    return loop.advance(state, loop.Judged(round.number, loop.Judgment(False, Judge.TEACHER, edit=edit)))


def test_edited_step_is_continued_afresh_and_counts_as_a_rejection(solve, provider):
    state = solve("const answer = six * 7;\n```", state=edited(solve(TWO_STEPS)))
    assert state.standing.program == "// Six\nconst six = 6;\n// Multiply by seven\nconst answer = six * 7;"
    assert (state.h, state.rejections, state.standing.edit.was) == (1, 1, "Add seven")
    assert "six + 7" not in json.dumps(provider.requests[-1])


def test_edit_holds_through_the_repair_of_an_error_below_it(solve):
    state = edited(solve(TWO_STEPS))
    state = solve("const answer = six * seven;\n```", "const answer = six * 7;\n```", state=state)
    assert "// Multiply by seven\n" in state.standing.program
    assert (state.r, state.standing.answer.text) == (2, "42")


def test_teacher_can_overrule_the_keys_acceptance_once(solve):
    state = edited(solve(TWO_STEPS, key="13"))
    assert (state.status, state.rounds[0].judgment.key_agreed) == (loop.Status.GENERATING, True)
    with pytest.raises(loop.IllegalStep):
        edited(state)
