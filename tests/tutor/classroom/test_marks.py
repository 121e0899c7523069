import re
from dataclasses import replace

import pytest
from django.db import transaction

from notebooks_app.actions.questions import add_question, edit_question
from notebooks_app.drafts import Draft
from notebooks_app.models import Question
from progressive.backends.base import Listener
from progressive.marking import MarkingSettings
from tests.authoring import published
from tests.school import answer, browser_of, work_on
from tutor.classroom import remarking
from tutor.classroom.actions.assignments import Plan, assign
from tutor.classroom.models import Attempt
from tutor.jobs.models import Job


def standing(student):
    work = student.works.get()
    return work.solved, work.tries


def edit(item, **changes):
    question = Question.objects.get(pk=item.question_id)
    edit_question(question, replace(Draft.of(question), **changes), question.notebook)


def test_corrected_key_marks_past_attempts_again(client, press, item, ana, ben, monkeypatch):
    monkeypatch.setattr(remarking, "_WORKS_IN_A_STEP", 1)
    answer(ana, item, "1", "0.5", "2")
    answer(ben, item, "3/4")
    press(f"/assigned/{item.pk}/key/", status=200, key="1/2", version=1)
    assert (standing(ana), standing(ben)) == ((True, 2), (False, 1))
    assert "needs approving again" in client.get(f"/assigned/{item.pk}/").text
    assert not Job.objects.exists()


@pytest.mark.parametrize("changes", [{"key": "0.7"}, {"marking": MarkingSettings(tolerance="0.1")}])
def test_editing_the_question_marks_again_too(do_jobs, item, ana, changes):
    answer(ana, item, "0.7")
    edit(item, **changes)
    do_jobs()
    assert standing(ana) == (True, 1)


@pytest.mark.parametrize(
    ("key", "version", "problem"),
    [("3/4", 1, "already"), ("3 +* )", 1, "cannot be read"), ("1", 7, "elsewhere")],
)
def test_key_that_cannot_be_the_correction_is_refused(press, item, key, version, problem):
    assert problem in press(f"/assigned/{item.pk}/key/", status=409, key=key, version=version).text
    assert Question.objects.get().key == "3/4"


def test_override_stands_through_a_correction_and_can_be_undone(press, do_jobs, item, ana):
    attempt = answer(ana, item, "1/2")
    press(f"/attempts/{attempt.pk}/mark/", override="incorrect", comment="Show your working")
    edit(item, key="1/2")
    do_jobs()
    assert standing(ana) == (False, 1)
    press(f"/attempts/{attempt.pk}/mark/", override="", comment="Show your working")
    assert (standing(ana), Attempt.objects.get().comment) == ((True, 1), "")


def test_changed_text_is_no_corrected_key_until_the_teacher_says_so(client, press, do_jobs, item, ana, ben):
    answer(ana, item, "3/4")
    answer(ben, item, "3/5")
    edit(item, text="What is 3 divided by 5?")
    edit(item, key="3/5")
    do_jobs()
    assert (standing(ana), standing(ben)) == ((True, 1), (False, 1))
    page = client.get(f"/assigned/{item.pk}/")
    assert "2 answers were given to an earlier wording" in page.text
    assert not page.context["page"]
    press(f"/assigned/{item.pk}/mark-again/", earlier="yes")
    assert (standing(ana), standing(ben)) == ((False, 1), (True, 1))


def test_second_correction_during_the_job_wins(do_jobs, item, ana):
    answer(ana, item, "1", "2")
    edit(item, key="1")
    commit = remarking.MarkAgain().step(item.question_id, Listener())
    edit(item, key="2")
    with transaction.atomic():
        assert commit()
    do_jobs()
    assert standing(ana) == (True, 2)


def test_new_text_during_the_job_keeps_its_key_from_old_answers(do_jobs, item, ana):
    answer(ana, item, "3/5")
    edit(item, key="0.75")
    edit(item, text="What is 3 divided by 5?", key="3/5")
    do_jobs()
    assert standing(ana) == (False, 1)


def test_job_that_gave_up_can_be_started_again(client, press, item, ana):
    answer(ana, item, "1")
    edit(item, key="1")
    Job.objects.all().delete()
    assert "could not be marked again" in client.get(f"/assigned/{item.pk}/").text
    press(f"/assigned/{item.pk}/mark-again/")
    assert standing(ana) == (True, 1)


def test_with_no_key_a_corrected_solution_is_the_correction(do_jobs, teacher, classroom, verified, ana):
    question = verified("Four share 3 pies. How much does each get?", "", "const answer = 4 / 3;")
    answer(ana, assign([classroom], Plan("Set", [question]))[0].items.get(), "0.75")
    published(teacher, question, "const answer = 3 / 4;")
    do_jobs()
    assert standing(ana) == (True, 1)


GIVENS = "const pens = 17;\nconst boxes = 23;\n"


@pytest.fixture
def own_numbers(classroom, verified, ana):
    """Ana's work, on numbers from a solution that adds where it should multiply."""
    text = "A box holds 17 pens. How many are in 23 boxes?"
    question = verified(text, "40", f"{GIVENS}const answer = pens + boxes;", variants=True)
    item = assign([classroom], Plan("Set", [question], own_numbers=True))[0].items.get()
    item.works.create(student=ana, seed="one")
    return work_on(ana, item)


def test_own_numbers_keep_their_own_key_until_the_solution_is_corrected(do_jobs, teacher, own_numbers, ana):
    pens, boxes = map(int, re.findall(r"\d+", own_numbers.variant["text"]))
    answer(ana, own_numbers.item, "391", str(pens * boxes))
    edit(own_numbers.item, key="391")
    do_jobs()
    assert standing(ana) == (False, 2)
    published(teacher, Question.objects.get(), f"{GIVENS}const answer = pens * boxes;")
    do_jobs()
    assert ana.works.get().variant["text"] == own_numbers.variant["text"]
    assert standing(ana) == (True, 2)


def test_answer_to_numbers_since_replaced_is_left_to_the_teacher(client, do_jobs, teacher, own_numbers, ana):
    answer(ana, own_numbers.item, "391")
    edit(own_numbers.item, key="391")
    published(teacher, Question.objects.get(), "const answer = 391;")
    do_jobs()
    assert standing(ana) == (False, 1)
    assert "have since been replaced" in client.get(f"/assigned/{own_numbers.item_id}/").text


def test_whole_group_is_marked_right_at_once(press, item, ana, ben):
    value = answer(ana, item, "9", "1/2").value
    answer(ben, item, "0.5")
    press(f"/assigned/{item.pk}/accept/", value=value)
    assert (standing(ana), standing(ben)) == ((True, 2), (True, 1))


def test_proof_waits_for_the_teacher(client, press, classroom, notebook, ana):
    proof = add_question(notebook, Draft("Prove that 2n is even.", by_hand=True))
    attempt = answer(
        ana, assign([classroom], Plan("Proofs", [proof]))[0].items.get(), "It has a factor of two."
    )
    assert "It has a factor of two." in client.get(f"/classes/{classroom.pk}/waiting/").text
    assert "1 to check" in client.get("/classes/").text
    press(f"/attempts/{attempt.pk}/mark/", override="correct")
    assert standing(ana) == (True, 1)
    assert "to check" not in client.get("/classes/").text


def test_own_numbers_are_not_marked_by_a_solution_that_is_being_corrected(do_jobs, teacher, own_numbers, ana):
    pens, boxes = map(int, re.findall(r"\d+", own_numbers.variant["text"]))
    edit(own_numbers.item, key="391")
    assert answer(ana, own_numbers.item, str(pens * boxes)).verdict == "undecided"
    published(teacher, Question.objects.get(), f"{GIVENS}const answer = pens * boxes;")
    do_jobs()
    assert (standing(ana), Attempt.objects.get().remarked) == ((True, 1), False)


def test_student_is_told_why_a_mark_changed(do_jobs, item, ana, ben):
    answer(ana, item, "3/4")
    answer(ben, item, "9")
    edit(item, key="1/2")
    do_jobs()
    pages = [browser_of(each).get(f"/study/questions/{item.pk}/").text for each in (ana, ben)]
    assert ["This mark has changed" in page for page in pages] == [True, False]
