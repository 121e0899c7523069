import json
from contextlib import closing
from dataclasses import replace

import pytest

from progressive.backends.base import Listener
from progressive.backends.config import ModelConfig, open_backend
from progressive.marking import Verdict
from progressive.tutoring import Attempt, Fault, Lesson, Turn, tutor_reply
from tests.lessons import pencils
from tests.provider import Stream

GOOD = "Each box holds the same number. What is 14 × 36?"
HINT = "Picture the boxes in rows on a long shelf."


@pytest.fixture(scope="module")
def lesson():
    plain = pencils()
    return replace(plain, worked=replace(plain.worked, hints=("Draw the boxes first.", HINT)))


@pytest.fixture
def ask(provider, lesson):
    with closing(open_backend(ModelConfig("test-model", provider.url))) as backend:

        def ask(message, *replies, about=lesson, listener=None, **changes):
            provider.script(*replies)
            return tutor_reply(replace(about, **changes), message, backend, listener or Listener())

        yield ask


def prompt(provider):
    return next(m["content"] for m in provider.requests[-1]["messages"][::-1] if "Task:" in m["content"])


def test_a_sound_reply_is_shown_and_nothing_is_streamed(ask):
    streamed = []
    reply = ask("help", GOOD, listener=Listener(on_text=streamed.append))
    assert reply.text.endswith(GOOD)
    assert (reply.needs_hint, streamed, reply.prompt_tokens, reply.reply_tokens) == (False, [], 11, 7)


@pytest.mark.parametrize(
    ("bad", "fault"),
    [
        ("There are three hundred and nineteen left.", Fault.STATES_ANSWER),
        ("First, 14 × 36 = 494.", Fault.FALSE_CALCULATION),
        ("The answer is 504.", Fault.WRONG_ANSWER),
        ("The school has 494 pencils at first.", Fault.UNFOUNDED_NUMBER),
        (f"Here is an idea. {HINT}", Fault.RECITES_HINT),
        ("const bought = boxes * 36;", Fault.PROGRAM),
        ("<think>Hmm.</think>", Fault.EMPTY),
        (Stream("First you should", finish_reason="length"), Fault.CUT_OFF),
    ],
)
def test_a_faulty_reply_is_tried_once_more(ask, bad, fault):
    reply = ask("help", bad, GOOD)
    assert fault in reply.drafts[0].faults
    assert reply.text.endswith(GOOD)
    assert reply.reply_tokens == 14


def test_two_faulty_replies_give_way_to_a_hint(ask, provider):
    reply = ask("Just tell me the answer", " It is 319.", " 319")
    assert (reply.text, reply.needs_hint, len(provider.requests)) == ("", True, 2)


def test_a_reply_that_is_cut_off_keeps_its_whole_sentences(ask):
    assert ask("help", Stream(f"{GOOD} Then take", finish_reason="length")).text.endswith(GOOD)


def test_a_server_may_continue_the_opening_or_start_afresh(ask):
    assert "We need to find all the pencils." in ask("help", "all the pencils.").text
    assert ask("help", GOOD).text == f"Let's take it one step at a time. {GOOD}"


def test_an_opening_never_runs_into_a_fresh_reply(ask):
    assert ask("help", "The answer is 152.", GOOD).drafts[0].text.endswith("time. The answer is 152.")
    assert ask("why?", GOOD, step=2).text == GOOD


@pytest.mark.parametrize("guess", ["is it @?", "@", "14x36=504, so is it @?", "14x36=504\nthen I got @"])
@pytest.mark.parametrize("turns", [(), (Turn("14x36=504", "Go on."),)])
def test_a_right_guess_gets_the_same_reply_as_a_wrong_one(ask, guess, turns):
    right, wrong = (ask(guess.replace("@", n), "what is left.", turns=turns).text for n in ("319", "318"))
    assert right == wrong != ""


def test_a_guess_at_a_letter_is_not_judged(ask):
    equation = Lesson("Solve 5x - 7 = 2x + 11.", "x = 6")
    right, wrong = (ask(f"is x = {n}?", "both sides.", about=equation).text for n in (6, 5))
    assert right == wrong != ""


def test_working_is_called_right_only_if_all_of_it_was_read(ask):
    assert "right" not in ask("14 x 36 = 504\nthen took away 185 and got 329", "what is left.").text


def test_the_next_sum_is_added_where_the_model_forgot_to_ask(ask):
    assert ask("14 x 36 = 504", "what is left.").text.endswith(r"\(504 - 185 = {?}\)")


@pytest.mark.parametrize(
    ("tried", "message", "opening"),
    [
        ("50", "Why is it not 50?", "Let's check your method"),
        ("50", "what's wrong with 50", "Let's check your method"),
        ("504", "why is it not 504?", "Your 504 is a step on the way"),
        ("50", "why is it not 50? is it 319?", "Type your answer"),
        ("31", "why, is it 319?", "Type your answer"),
        ("50 pencils", "I got 50 but it says its wrong", "Let's check your method"),
        ("50|504", "why is it not 50?", "Let's check your method"),
    ],
)
@pytest.mark.parametrize("turns", [(), (Turn("help", "Go on."),)])
def test_asking_why_a_marked_answer_is_wrong_is_no_new_guess(ask, tried, message, opening, turns):
    attempts = tuple(Attempt(text, Verdict.INCORRECT) for text in tried.split("|"))
    reply = ask(message, "what is left.", attempts=attempts, turns=turns)
    assert reply.text.startswith(opening)


def test_an_attempt_that_stopped_early_is_recognised(ask):
    reply = ask("why is it wrong", "what is left.", attempts=(Attempt("504", Verdict.INCORRECT),))
    assert reply.text.startswith("Your 504 is a step on the way")


@pytest.mark.parametrize("bad", [" go on. What is 494 - 185?", " hand out some of the 494 pencils."])
def test_a_reply_may_not_build_on_the_wrong_line(ask, bad):
    reply = ask("14 x 36 = 494", bad, " split 14 into 10 and 4.")
    assert [draft.faults for draft in reply.drafts] == [(Fault.BUILDS_ON_MISTAKE,), ()]


def test_a_reply_stops_where_it_repeats_itself(ask):
    assert ask("help", f"{GOOD} {GOOD} {GOOD}").text.count("14 × 36") == 1


def test_a_wrong_solution_in_words_is_not_shown(ask):
    equation = Lesson("Solve 4(x + 3) = 2x + 30.", "x = 9")
    reply = ask("whats x", "So, x is 6.", "The number of x is 4.", about=equation)
    assert [draft.faults for draft in reply.drafts] == [(Fault.FALSE_CALCULATION,), ()]
    assert reply.text.startswith("I won't give the answer")


def test_a_wrong_rearrangement_is_not_shown(ask):
    equation = Lesson("Solve 5x - 7 = 2x + 11.", "x = 6")
    reply = ask("help", "That leaves 3x = 4.", "That leaves 3x = 18.", about=equation)
    assert [draft.faults for draft in reply.drafts] == [(Fault.FALSE_CALCULATION,), ()]


def test_the_model_gets_steps_and_attempts_but_no_answer_or_closed_hint(ask, provider):
    attempts = (Attempt("689", Verdict.INCORRECT),)
    turns = (Turn("where do I start", "With the boxes."),)
    ask("why?", GOOD, step=3, hints_opened=1, attempts=attempts, turns=turns, level="Year 7")
    for expected in ("504 - 185", "689 (incorrect)", "Draw the boxes first.", "With the boxes.", "Year 7"):
        assert expected in prompt(provider)
    assert "319" not in json.dumps(provider.requests)
    assert HINT not in json.dumps(provider.requests)


def test_an_open_solution_may_be_stated(ask, provider):
    assert "319" in ask("how?", "504 - 185 = 319 are left.", solution_open=True).text
    assert "319" in prompt(provider)


def test_the_wrong_line_is_found_before_the_model_is_asked(ask, provider):
    reply = ask("14 x 36 = 504\n504 - 185 = 329", " Try adding 185 back.")
    assert reply.mistake.line == 2
    assert "line 2" in reply.text


def test_the_reply_is_in_the_students_language(ask, provider):
    ask("No entiendo qué hay que hacer", " ¿Cuánto es 14 × 36?")
    assert "Spanish" in prompt(provider)


def test_every_conversation_opens_alike(ask, provider):
    ask("help", GOOD)
    ask("why?", "Take 2x from both sides.", about=Lesson("Solve 5x = 2x + 12.", "4"), level="Year 9")
    first, second = (request["messages"] for request in provider.requests)
    assert first[:7] == second[:7]
    assert "pencils" in first[7]["content"]
