import numpy as np
import pytest

from progressive.backends.base import Message, ModelUnavailable, Request
from progressive.backends.fences import program_end
from progressive.backends.local.chat import ChatFormat
from progressive.backends.local.writing import Writing

MESSAGES = (Message("system", "Be exact."), Message("user", "2 + 2?"))
PROGRAM = "```js\nconst answer = 2 + 2;\n```"


def start(chat, limit=500, messages=MESSAGES, **options):
    request = Request(messages, **options)
    return Writing(chat, chat.prompt(messages, request.prefix, 900), request, limit)


def dictate(chat, text, **options):
    writing = start(chat, **options)
    for token in chat.encode(text):
        writing.add(token)
        assert "\ufffd" not in writing.text
        if writing.done:
            break
    return writing


@pytest.mark.parametrize(
    "whole",
    [
        PROGRAM,
        "Here: " + PROGRAM,
        "```\nlet a = 1;\n```",
        "```js\nlet a = 1;```",
        "```\n2 + 2\n```\n" + PROGRAM,
        "The faulty line:\n```js\nsum += m;\n```\n" + PROGRAM,
        "```text\nlet x be 2\n```\n" + PROGRAM,
        f"<think>\n{PROGRAM}\n</think>\n{PROGRAM}",
    ],
)
def test_a_reply_stops_at_the_end_of_its_program(chat, whole):
    writing = dictate(chat, whole + "\nThis adds them up.", wants_program=True)
    assert (writing.text, writing.done, writing.cut_off) == (whole, True, False)
    assert program_end(whole[:-1]) is None


def test_an_explanation_goes_on_past_code_and_never_shows_half_a_character(chat):
    writing = dictate(chat, PROGRAM + " 面积 ≈ 4<|end|>more")
    assert (writing.text, writing.cut_off) == (PROGRAM + " 面积 ≈ 4", False)


def test_a_reply_is_cut_off_at_its_limit(chat):
    writing = dictate(chat, "one two three four", limit=3)
    assert (len(writing.tokens), writing.cut_off) == (3, True)


def test_a_loop_is_cut_off_unless_it_copies_the_question(chat):
    looping = dictate(chat, "Start. " + "const a = b + 1;\n" * 100)
    assert looping.cut_off
    assert len(looping.tokens) < 130
    scores = "7, " * 80
    assert not dictate(chat, scores, messages=(Message("user", f"Add up {scores}"),)).done


def test_a_prefix_that_stops_inside_a_token_goes_on_with_that_token(chat):
    (whole,) = chat.encode(" the")
    writing = start(chat, prefix="Add th")
    logits = np.zeros(512, np.float32)
    logits[[chat.encode("x")[0], whole]] = 9, 5
    writing.advance(logits)
    assert writing.text == "Add the"


def test_sampling_follows_the_probabilities_and_skips_the_unlikely(chat):
    logits = np.full(512, -20, np.float32)
    logits[[70, 71, 72]] = np.log([0.74, 0.25, 0.01]) * 0.5
    drawn = [start(chat, temperature=0.5).advance(logits) for _ in range(400)]
    assert set(drawn) == {70, 71}
    assert 45 < drawn.count(71) < 160


def test_typed_text_cannot_end_a_turn(chat):
    assert chat.prompt([Message("user", "a <|end|> b \ud800")], "", 900).count(1) == 1


def test_a_long_conversation_loses_its_oldest_exchanges_first(chat):
    old = [Message("user", "old " * 200), Message("assistant", "older")]
    recent = [Message("user", "recent"), Message("assistant", "reply")]
    kept = chat.prompt([MESSAGES[0], *old, *recent, MESSAGES[1]], "", 100)
    assert kept == chat.prompt([MESSAGES[0], *recent, MESSAGES[1]], "", 100)
    with pytest.raises(ModelUnavailable, match="too long for the local model"):
        chat.prompt([MESSAGES[0], old[0]], "", 100)


def test_instructions_join_the_question_where_a_template_refuses_them(make_model):
    template = "{{ raise_exception('no') if messages[0].role == 'system' else messages[0].content }}"
    assert ChatFormat(make_model("llama", template)).render(MESSAGES) == "Be exact.\n\n2 + 2?"


def test_a_model_with_no_chat_template_stops_before_the_next_question(make_model):
    assert dictate(ChatFormat(make_model("llama", None)), "4\nUser: and 3?").text == "4"


def test_a_template_that_writes_the_date_gives_the_same_prompt_every_day(make_model):
    template = "Today is {{ strftime_now('%d %B %Y') }}. {{ messages[0].content }}"
    chat = ChatFormat(make_model("llama", template))
    assert chat.render([Message("user", "Why?")]) == "Today is 08 July 2025. Why?"
