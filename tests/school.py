"""Students for tests, who join and answer through the real actions."""

from django.test import Client

from tutor.accounts.models import User
from tutor.classroom.actions.joining import join_class, let_in
from tutor.classroom.actions.study.answers import give_answer
from tutor.classroom.actions.study.variants import begin
from tutor.classroom.models import AssignedQuestion
from tutor.classroom.selectors.study.sheet import stamp_of


def enrol(classroom, name):
    student = User(name=name)
    if not join_class(classroom, student):
        let_in(student.join_requests.get())
    return student


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def work_on(student, item):
    return begin(student, AssignedQuestion.objects.get(pk=item.pk))


def answer(student, item, *texts):
    """The last attempt."""
    for text in texts:
        work = work_on(student, item)
        attempt = give_answer(work, text, stamp_of(work))
    return attempt
