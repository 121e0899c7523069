import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from django.db import connection

from notebooks_app.actions.questions import edit_question
from notebooks_app.drafts import Draft
from progressive.marking import MarkingSettings, mark, read_answer
from tests.study import CRATES, KEY, words_of
from tutor.classroom.study import keypad


def test_answer_is_marked_at_once_with_a_reason(maya):
    maya.answer("9000")
    assert "9000 Not the right answer" in maya.page
    maya.answer("9,877 eggs")
    assert "9,877 eggs Well done! Correct." in maya.page
    assert (maya.work.tries, maya.work.solved) == (2, True)
    assert "already got this one right" in maya.answer("5", 409).text


def test_unreadable_answer_shows_where_and_costs_no_try(maya):
    response = maya.answer("98 + * 77", 422)
    assert "98 + <mark>*</mark> 77" in response.text
    assert (maya.work.tries, maya.work.attempts.count()) == (0, 0)


@pytest.mark.parametrize(("text", "said"), [("  ", "Type your answer"), ("1" * 1001, "1,000")])
def test_empty_or_overlong_answer_is_refused(maya, text, said):
    assert said in maya.answer(text, 409).text
    assert maya.work.tries == 0


def test_same_answer_sent_many_times_at_once_is_one_try(maya):
    def send(_):
        maya.answer("12")
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(send, range(4)))
    assert maya.work.tries == 1
    assert "given that answer already" in maya.answer(" 12")["HX-Trigger"]


def test_proof_and_undecided_answer_wait_for_the_teacher(lesson, maya):
    maya.answer("9^9^9^9")
    assert maya.work.waiting
    maya.open(lesson.set(Draft("Prove that two odd numbers have an even sum.", by_hand=True)))
    maya.answer("Call them 2m + 1 and 2n + 1; add them up!\n" * 40)
    assert maya.work.waiting
    assert "Your teacher will mark this one" in maya.page


def test_question_with_no_key_still_asks_for_a_readable_answer(lesson, maya):
    maya.open(lesson.set(Draft("Think of a number.")))
    maya.answer("3 +", 422)
    maya.answer("3")
    assert maya.work.waiting


def test_teachers_mark_and_comment_replace_the_markers(maya):
    maya.answer("9878")
    maya.work.attempts.update(override="correct", comment="Near enough.")
    assert "Your teacher marked this right. Your teacher says: Near enough." in maya.page
    assert "Not the right answer" not in maya.page


def test_earlier_answer_says_that_the_question_has_changed(lesson, item, maya):
    maya.answer("1")
    assert "has changed" not in maya.page
    edit_question(item.question, Draft(CRATES.replace("186", "100"), "9963"), lesson.notebook)
    assert "The question has changed since this answer" in maya.page


def test_answer_to_a_wording_that_has_changed_costs_no_try(lesson, item, maya):
    edit_question(item.question, Draft(CRATES.replace("186", "100"), "9963"), lesson.notebook)
    assert "just changed" in maya.answer(KEY, 409).text
    maya.open(item).answer("9963")
    assert (maya.work.tries, maya.work.solved) == (1, True)


def test_preview_is_the_same_whatever_the_key(lesson, maya):
    def previews():
        return [maya.press("read", 200, text=text).text for text in ("5m", "3/4", "2,5", "x=", KEY, "")]

    before = previews()
    assert "<mfrac>" in before[1]
    for draft in (Draft("How far?", "5 m", MarkingSettings(required_unit="m")), Draft("Simplify.", "5*m")):
        maya.open(lesson.set(draft))
        assert previews() == before
        assert maya.work.last_activity is None


def test_no_reason_for_a_wrong_answer_holds_a_number_of_the_key():
    lines = (Path(__file__).parents[3] / "cases/answers.jsonl").read_text(encoding="utf-8").splitlines()
    wrong = [case for case in map(json.loads, lines) if case["verdict"] != "correct"]
    assert len(wrong) > 30
    for case in wrong:
        reason = mark(case["expected"], case["given"]).reason
        secret = set(re.findall(r"\d+", case["expected"])) - set(re.findall(r"\d+", case["given"]))
        assert not secret & set(re.findall(r"\d+", reason)), (case, reason)


@pytest.mark.parametrize("decimal_comma", [False, True])
def test_marker_reads_what_each_key_types(decimal_comma):
    settings = replace(MarkingSettings(), decimal_comma=decimal_comma)
    for keys in keypad.pages(decimal_comma=decimal_comma).values():
        assert len(keys) % 6 == 5
        for key in keys:
            uses = [f"{key.types}2{key.closes}", f"3{key.types}", f"x{key.types}2", f"3{key.types}1/2"]
            uses += [f"{key.types}2)", f"(2{key.types}", key.types]
            assert any(not read_answer(use, settings).problem for use in uses), key


def test_report_reaches_the_teacher_once(maya):
    for _ in range(2):
        assert "Thank you" in maya.press("report", text="186 should be 168")["HX-Trigger"]
    assert [report.text for report in maya.work.reports.all()] == ["186 should be 168"]
    for number in range(4):
        maya.press("report", text=str(number))
    assert "already has your reports" in words_of(maya.press("report", 409, text="more").text)
