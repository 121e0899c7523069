import io
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from PIL import Image as Pillow

from notebooks_app.actions.questions import add_questions
from notebooks_app.drafts import Draft
from notebooks_app.images import check_image, store_images
from notebooks_app.models import Figure, Question
from tests.study import KEY, words_of
from tutor.classroom.models import Assignment, Membership
from tutor.pages import live


def home(student):
    return words_of(student.client.get("/study/").text)


def test_home_shows_progress_and_the_due_date_in_the_class_time_zone(lesson, maya):
    lesson.set(Draft("What is 2 + 2?", "4"))
    lesson.allow(time_zone="Asia/Tokyo")
    lesson.rule(due=datetime(2099, 3, 2, 23, 30, tzinfo=UTC))
    maya.answer(KEY)
    assert "1 of 2 done Due Tue 3 Mar, 08:30" in home(maya)


def test_what_is_due_soonest_comes_first_and_finished_work_last(lesson, item, maya):
    lesson.rule(due=timezone.now())
    maya.answer(KEY)
    for title, days in (("Soon", 1), ("Later", 5), ("Whenever", None)):
        due = days and timezone.now() + timedelta(days=days)
        assignment = Assignment.objects.create(classroom=lesson.classroom, title=title, due=due)
        assignment.items.create(question=item.question, position=1)
    page = home(maya)
    assert page.index("Soon") < page.index("Later") < page.index("Whenever") < page.index("Eggs")


def test_pages_take_no_more_queries_for_more_work(lesson, item, maya):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert home(maya)
            assert maya.page
        return len(captured)

    few = queries()
    for number in range(3):
        lesson.set(Draft(f"What is {number} + 2?", "4"))
        maya.answer(str(number))
        Assignment.objects.create(classroom=lesson.classroom).items.create(question=item.question, position=1)
    assert queries() == few


def test_part_shows_its_stem_and_image_to_its_class_alone(lesson, maya):
    Pillow.new("RGB", (4, 4)).save(data := io.BytesIO(), "PNG")
    store_images([image := check_image(data.getvalue())])
    shared = {"stem": "Look at the square.", "figures": (Figure(image.digest, "A square"),)}
    drafts = [Draft("Its area?", "4", part="a", **shared), Draft("Its perimeter?", "8", part="b", **shared)]
    for position, question in enumerate(add_questions(lesson.notebook, drafts), 2):
        part = lesson.assignment.items.create(question=question, position=position)
    assert "Question 2b Eggs Look at the square. (b) Its perimeter?" in maya.open(part).page
    path = f"/study/questions/{part.pk}/images/{image.digest}"
    assert path in maya.client.get(maya.path).text
    assert maya.client.get(path).content == data.getvalue()
    assert maya.client.get(path.replace(f"/{part.pk}/", f"/{part.pk - 2}/")).status_code == 404
    Membership.objects.update(removed=timezone.now())
    assert maya.client.get(path).status_code == 404


def test_deleted_question_says_so_and_comes_back_with_its_work(maya):
    maya.answer("12")
    Question.objects.update(deleted=timezone.now())
    assert "Your teacher may have taken it away" in maya.page
    assert "Nothing to do yet" in home(maya)
    maya.answer(KEY, 404)
    Question.objects.update(deleted=None)
    assert "12 Not the right answer" in maya.page


def test_notes_are_the_students_alone(item, maya, tom, client):
    maya.post(f"/study/questions/{item.pk}/note/", 200, base="", text="my private jotting")
    assert "my private jotting" in maya.page
    assert "my private jotting" not in tom.page
    assert "my private jotting" not in client.get(f"/questions/{item.question_id}/").text
    assert "<math" in maya.post("/notes/preview/", 200, text="$x$").text


def test_classmate_cannot_reach_a_students_work(maya, tom):
    tom.work_id = maya.work_id
    for action in ("answer", "hints/1", "steps/1", "ask", "report", "read"):
        tom.press(action, 404, text="1")
    for part in ("", "sheet/", "chat/"):
        assert tom.client.get(f"/study/work/{maya.work_id}/{part}").status_code == 404


@pytest.mark.parametrize("action", ["answer", "hints/1", "steps/1", "ask", "report"])
def test_each_change_is_announced_to_the_teacher(lesson, maya, monkeypatch, action):
    lesson.rule(opens="at_once")
    sent = []
    monkeypatch.setattr(live, "_send", lambda group, update: sent.append((group, *update["topics"][:1])))
    maya.press(action, text="1", seen=maya.seen)
    assert (live.audience(lesson.teacher.pk), f"class-{lesson.classroom.pk}") in sent
