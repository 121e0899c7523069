import re

from django.db import connection
from django.test import Client

from notebooks_app.models import Note
from tests.school import answer, browser_of
from tutor.accounts.models import User
from tutor.classroom import topics
from tutor.classroom.actions.assignments import Plan, assign
from tutor.classroom.actions.classes import add_class
from tutor.classroom.actions.joining import join_class
from tutor.classroom.models import Work
from tutor.classroom.selectors.enrolment import items_of
from tutor.jobs.actions import enqueue


def path(student, action=""):
    return f"/students/{student.memberships.first().pk}/{action}"


def every_row():
    with connection.cursor() as cursor:
        return {
            table: sorted(map(repr, cursor.execute(f'SELECT * FROM "{table}"').fetchall()))
            for table in connection.introspection.table_names()
        }


def do_everything(student, item):
    work = answer(student, item, "1/2", "3/4").work
    message = work.messages.create(text="Why?", held_back=[{"text": "3/4", "reason": "The answer."}])
    work.reports.create(text="Wrong", message=message)
    own = student.own_questions.create(classroom=item.assignment.classroom, text="What is 2 + 2?")
    Note.objects.create(author=student, question=item.question, text="Mine")
    enqueue(topics.MESSAGE_TASK, message.pk)
    enqueue(topics.OWN_QUESTION_TASK, own.pk)
    return browser_of(student)


def test_reset_gives_a_slip_that_works_until_the_student_chooses_a_password(client, ana, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    before, own = browser_of(ana), Client()
    password = re.search(r"<dd>(\w+-\w+-\d{3})<", client.post(path(ana, "reset/"), follow=True).text)[1]
    assert before.get("/study/").url.startswith("/sign-in/")
    assert password not in str(every_row())

    weak = User.objects.get(pk=ana.pk).password
    assert own.post("/sign-in/", {"username": ana.username, "password": password}).url == "/study/"
    assert int(User.objects.get(pk=ana.pk).password.split("$")[1]) > 50 * int(weak.split("$")[1])
    assert password in client.get(path(ana, "slip/")).text

    new = {"old_password": password, "new_password1": "red fox", "new_password2": "red fox"}
    assert own.post("/settings/password/", new).url == "/study/"
    assert "<dd>" not in client.get(path(ana, "slip/")).text


def test_teacher_is_never_reset_or_deleted_as_a_student(client, classroom, colleague):
    place = classroom.memberships.create(student=colleague)
    assert {client.post(f"/students/{place.pk}/{action}/").status_code for action in ("reset", "delete")} == {
        404
    }


def test_students_are_not_among_the_teachers(client, ana):
    assert ana.name not in client.get("/settings/teachers/").text
    assert client.post(f"/settings/teachers/{ana.pk}/reset/").status_code == 404


def test_removing_and_archiving_hide_the_work_and_lose_none(client, classroom, ana, item):
    answer(ana, item, "3/4")
    for away, back in [
        (path(ana, "remove/"), path(ana, "restore/")),
        (f"/classes/{classroom.pk}/archive/", f"/classes/{classroom.pk}/restore/"),
    ]:
        client.post(away)
        assert not items_of(ana).exists()
        client.post(back)
        assert items_of(ana).get().works.get().solved


def test_deleting_a_student_leaves_every_table_as_it_was_before_them(client, teacher, classroom, ben, item):
    second = add_class(teacher, "Club")
    other_item = assign([second], Plan("Again", [item.question]))[0].items.get()
    do_everything(ben, item)
    before = every_row()

    own = Client()
    own.post(
        f"/join/?code={classroom.join_code}", {"name": "Zoe Khan", "password": "red fox", "again": "red fox"}
    )
    zoe = User.objects.get(name="Zoe Khan")
    join_class(second, zoe)
    do_everything(zoe, item)
    answer(zoe, other_item, "9")
    changed = {table for table, rows in every_row().items() if rows != before[table]}
    assert len(changed) == 10
    assert "8B, Club" in client.get(path(zoe, "delete/")).text

    client.post(path(zoe, "delete/"), follow=True)
    after = every_row()
    # The teacher's own session has been written again.
    assert len(after.pop("django_session")) == len(before.pop("django_session"))
    assert after == before
    assert own.get("/study/").url.startswith("/sign-in/")


def test_deleting_leaves_what_a_colleague_teaches(client, colleague, ana, item, verified):
    theirs = add_class(colleague, "Chess")
    their_item = assign([theirs], Plan("Theirs", [verified()]))[0].items.get()
    join_class(theirs, ana)
    do_everything(ana, item)
    do_everything(ana, their_item)
    place = ana.memberships.get(classroom=item.assignment.classroom)
    assert "another teacher" in client.get(f"/students/{place.pk}/delete/").text
    client.post(f"/students/{place.pk}/delete/")
    assert Work.objects.get().item == their_item
    assert ana.notes.get().question == their_item.question
    assert ana.memberships.get().classroom == ana.own_questions.get().classroom == theirs
