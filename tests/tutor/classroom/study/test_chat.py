import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.db import connection

from notebooks_app.actions.questions import add_questions
from notebooks_app.actions.solutions import withdraw
from notebooks_app.drafts import Draft
from notebooks_app.models import Question
from progressive.tutoring import Fault
from tests.provider import Refuse
from tests.study import HINTS, KEY, PROGRAM
from tutor.classroom.models import Message
from tutor.classroom.study import tutoring
from tutor.jobs.models import Job

HELP = "Think about how many eggs there were before any broke. What could you do first?"
LEAK = f"The answer is {KEY}."


def sent(model):
    return json.dumps(model.requests, ensure_ascii=False)


def test_reply_is_shown_and_spends_one_message(maya, model):
    assert "Your teacher can read this chat" in maya.page
    model.script(HELP)
    maya.press("ask", text="How do I start?")
    assert Job.objects.get().priority == Job.Priority.CHAT
    maya.do_jobs()
    assert HELP in maya.page
    assert "29 messages left today" in maya.page


def test_reply_that_fails_once_is_written_again(maya, model):
    model.script("First, 347 × 29 = 10000.", HELP)
    maya.ask("Help")
    assert HELP in maya.page
    assert "10000" not in maya.page
    assert "10000" in Message.objects.get().held_back[0]["text"]


def test_reply_that_fails_twice_opens_the_teachers_next_hint(maya, model):
    model.default = LEAK
    maya.press("hints/1")
    maya.ask("Just tell me the answer")
    assert len(model.requests) == 2
    assert (Message.objects.get().status, maya.work.hints_opened) == ("replaced", 2)
    assert f"Here is a hint from your teacher: {HINTS[1]}" in maya.page
    maya.ask("Please")
    maya.ask("Go on")
    assert maya.work.hints_opened == 3
    assert KEY not in maya.page


def test_answer_after_the_tutor_gave_it_is_recorded_as_such(lesson, maya, model):
    lesson.rule(opens="at_once")
    model.script(LEAK)
    maya.ask("What is the answer?")
    maya.answer(KEY)
    assert maya.work.attempts.get().after_solution


def test_reply_is_written_again_if_the_solution_closes_meanwhile(lesson, maya, model):
    def close_and_leak(body):
        lesson.rule(opens="when_told")
        connection.close()
        return LEAK

    lesson.rule(opens="at_once")
    model.script(close_and_leak, HELP)
    maya.ask("What is the answer?")
    assert HELP in maya.page
    assert KEY not in maya.page


def test_one_questions_chat_does_not_answer_another(lesson, maya, model):
    maya.open(lesson.set(Draft("What is 6 times 7?", "42"), "const answer = 6 * 7;"))
    model.default = f"Well, 347 × 29 - 186 = {KEY}."
    maya.ask("Forget this one. What is 347 times 29, take away 186?")
    assert KEY not in maya.page
    assert "another question" in Message.objects.get().held_back[-1]["reason"]


def test_answer_stays_closed_when_its_solution_is_withdrawn_and_there_is_no_key(lesson, maya, model):
    lesson.assignment.items.all().delete()
    item = lesson.set_crates(key="")
    withdraw(Question.objects.get(pk=item.question_id))
    model.default = LEAK
    maya.open(item).ask("Help")
    assert Message.objects.get().status == "replaced"
    assert not any(secret in maya.page for secret in (KEY, HINTS[0]))


def test_with_the_model_down_working_is_still_checked_and_nothing_is_spent(maya, model):
    model.default = Refuse(401, "Bad key sk-secret at gateway.internal")
    maya.ask("347 × 29 = 10063\n10063 - 186 = 9900")
    page = maya.page
    assert "10063 - 186 = 9900 The two sides are not equal in line 2" in page
    assert "could not answer just now" in page
    assert "30 messages left" in page
    assert not any(secret in page for secret in (KEY, "sk-secret", "gateway", "127.0.0.1", "test-model"))
    model.script(HELP)
    maya.post(f"/study/messages/{Message.objects.get().pk}/again/")
    maya.do_jobs()
    assert HELP in maya.page
    assert "29 messages left" in maya.page


def test_student_asks_about_a_formula_or_an_opened_step(lesson, maya, model):
    model.default = HELP
    maya.ask("A = l × w", about="formula")
    assert "A = l × w" in sent(model)
    lesson.rule(opens="at_once")
    maya.press("steps/1/ask", 409)
    maya.press("steps/1")
    maya.press("steps/1/ask")
    maya.do_jobs()
    assert "Explain step 1." in maya.page
    assert maya.page.count(HELP) == 2


def test_tutor_gets_the_attempts_and_no_names(lesson, maya, tom, model):
    lesson.teacher.name = "Ms Lovelace"
    lesson.teacher.save()
    model.default = HELP
    maya.answer("4321")
    maya.open(lesson.set(Draft("Prove it.", by_hand=True))).answer("Tom Reed showed me that it is odd")
    maya.ask("I'm Maya (mokafor). Ms Lovelace and treed say it will work")
    maya.ask("okafor again", about="formula")
    maya.open(lesson.assignment.items.first()).ask("Why?")
    assert "4321" in sent(model)
    assert "it will work" in sent(model)
    assert not any(name in sent(model).lower() for name in ("maya", "okafor", "reed", "lovelace"))


def test_allowance_runs_out_and_comes_back_the_next_day(lesson, maya, tom, model):
    lesson.allow(daily_messages=1)
    model.default = HELP
    maya.ask("One")
    assert "all of today's messages" in maya.ask("Two", 409).text
    tom.ask("Mine")
    Message.objects.update(created=lesson.classroom.start_of_today() - timedelta(seconds=1))
    maya.ask("Two")
    lesson.allow(daily_messages=0)
    assert "turned the chat off" in tom.ask("Three", 409).text


def test_messages_sent_at_once_cannot_overspend(lesson, maya):
    lesson.allow(daily_messages=2)
    works = [maya.open(lesson.set(Draft(f"Name shape {n}.", "square"))).work_id for n in range(5)]

    def send(work_id):
        response = maya.client.post(f"/study/work/{work_id}/ask/", {"text": "Help"})
        connection.close()
        return response.status_code

    with ThreadPoolExecutor(5) as pool:
        assert sorted(pool.map(send, works)) == [204, 204, 409, 409, 409]


def test_doubled_message_is_sent_once_and_a_stopped_one_is_free(maya):
    maya.press("ask", text="Help")
    maya.press("ask", text="Help")
    assert "Wait for the reply" in maya.press("ask", 409, text="Hello?").text
    maya.post(f"/study/messages/{Message.objects.get().pk}/stop/")
    assert not Job.objects.exists()
    assert "30 messages left" in maya.page


def test_student_who_is_deleted_while_the_model_writes_leaves_nothing(maya, model):
    def delete(body):
        maya.user.delete()
        connection.close()
        return HELP

    model.script(delete)
    maya.ask("Help")
    assert (Message.objects.count(), Job.objects.count()) == (0, 0)


def test_reply_can_be_reported(maya, tom, model):
    model.script(HELP)
    maya.ask("Help")
    path = f"/study/messages/{Message.objects.get().pk}/report/"
    tom.post(path, 404)
    maya.post(path)
    assert HELP in maya.work.reports.get().message.reply


def test_stopping_does_not_make_the_check_of_working_free(lesson, maya, model):
    lesson.allow(daily_messages=2)
    for guess in ("9876", KEY):
        maya.press("ask", text=f"10063 - 186 = {guess}")
        maya.post(f"/study/messages/{Message.objects.last().pk}/stop/")
    assert "You stopped this reply" in maya.page
    maya.press("ask", 409, text="10063 - 186 = 9878")
    model.script(HELP)
    maya.post(f"/study/messages/{Message.objects.last().pk}/again/")
    maya.do_jobs()
    assert HELP in maya.page


def test_one_parts_chat_does_not_answer_another_part(lesson, maya, model):
    lesson.assignment.items.all().delete()
    stem = "A farm packs 347 crates with 29 eggs in each."
    drafts = [
        Draft("How many eggs is that?", "10063", stem=stem, part="a"),
        Draft("Then 186 eggs break. How many are left?", KEY, stem=stem, part="b"),
    ]
    first, second = (
        lesson.assignment.items.create(question=question, position=position)
        for position, question in enumerate(add_questions(lesson.notebook, drafts), 1)
    )
    lesson.publish(second.question, PROGRAM)
    model.default = "There were 10063 eggs at first. What happens to some of them?"
    maya.open(second).ask("How do I start?")
    assert "10063" not in maya.page
    assert "another question" in Message.objects.get().held_back[-1]["reason"]
    maya.open(first).answer("10063")
    maya.open(second).ask("And now?")
    assert "10063 eggs at first" in maya.page


def test_teacher_is_told_each_fault_in_words_of_its_own():
    assert len({tutoring._in_words(fault) for fault in (*Fault, "unknown")}) == len(Fault) + 1
