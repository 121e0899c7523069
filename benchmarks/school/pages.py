"""A teacher with something on every page, and every page that they or their student can open."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db import connection
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from benchmarks.school import content
from notebooks_app.actions.notes import add_to_note
from notebooks_app.formats.source import Source
from notebooks_app.models import Question
from progressive.evaluation.measure import Method
from progressive.loop import Rules
from tests.trainings import trained_adapter
from tutor.accounts.models import User
from tutor.classroom.models import Assignment, Attempt, Work
from tutor.finetuning.models import Failure, Training
from tutor.importing.actions import keep_upload
from tutor.scores.comparisons import actions as comparisons

_TRIES = 4
# A route with one of these is an action, an image or a one-time link.
_OF_NO_PAGE = {
    *("attempt_id", "batch_id", "explanation_id", "invitation_id", "message_id", "own_question_id"),
    *("report_id", "round_id", "run_id", "user_id", "digest", "number", "place", "token", "uidb64"),
    "join_request_id",
}


@dataclass(frozen=True)
class Page:
    name: str
    client: Client
    path: str

    def load(self) -> int:
        """Returns the number of queries."""
        queries = []

        def count(execute: Any, *query: Any) -> Any:
            queries.append(query[0])
            return execute(*query)

        with connection.execute_wrapper(count):
            response = self.client.get(self.path)
            response.getvalue()
        assert response.status_code == 200, self.path
        return len(queries)


def fill(questions: int, assigned: int, students: int) -> Assignment:
    """One notebook and one class. Half as many questions again as are assigned wait for review."""
    teacher = content.new_teacher()
    found = list(content.new_notebook(teacher, questions).questions.all())
    assignment = content.new_assignment(teacher, found[:assigned])
    content.solve_here(teacher, found[assigned : assigned + assigned // 2])
    add_to_note(teacher, found[0], "Start with the crates.")
    add_students(assignment, students)
    comparisons.start(teacher, found[0].notebook, [Method("quick", Rules())], assigned)
    content.do_jobs()
    trained_adapter()
    keep_upload(teacher, Source("more.txt", b"1. Halve 8."))
    return assignment


def add_students(assignment: Assignment, count: int) -> None:
    """Each makes four attempts at every question. On the first they also chat, and wait for a mark."""
    students, attempts = content.new_students(assignment, count), []
    first = assignment.items.all()[0].position
    for item in assignment.items.select_related("question"):
        version, waiting = item.question.versions.get(), item.position == first
        marks = [(str(wrong), "incorrect") for wrong in range(1, _TRIES)]
        marks.append((item.question.key, "undecided" if waiting else "correct"))
        state = {
            "tries": _TRIES,
            "solved": not waiting,
            "waiting": waiting,
            "last_activity": assignment.created,
        }
        for work in Work.objects.bulk_create(Work(item=item, student=each, **state) for each in students):
            attempts += [
                Attempt(work=work, version=version, text=text, value=text, verdict=verdict)
                for text, verdict in marks
            ]
            if waiting:
                work.messages.create(text="Where do I start?", reply="With the crates.", status="shown")
    Attempt.objects.bulk_create(attempts)
    students[0].works.earliest("pk").reports.create(text="Is the key right?")
    students[0].own_questions.create(classroom=assignment.classroom, text="What is a third?", status="failed")


def pages_of(assignment: Assignment) -> list[Page]:
    """Every route that answers a GET, so that a new page is measured too."""
    classroom, work = assignment.classroom, Work.objects.earliest("pk")
    question = Question.objects.get(assigned=work.item)
    values = {
        **dict.fromkeys(["class_id", "classroom_id"], classroom.pk),
        "notebook_id": question.notebook_id,
        "question_id": question.pk,
        "assignment_id": assignment.pk,
        "item_id": work.item_id,
        "work_id": work.pk,
        "membership_id": work.student.memberships.get().pk,
        "failure_id": Failure.objects.earliest("pk").pk,
        "comparison_id": question.notebook.comparisons.get().pk,
        "training_id": Training.objects.get().pk,
        "upload_id": classroom.teacher.uploads.get().pk,
        "table": "questions",
        "kind": "csv",
        "chart": "models",
        "purpose": "solving",
    }
    clients, pages = [_client_of(classroom.teacher), _client_of(work.student)], []
    for name, parameters in _routes(get_resolver().url_patterns, ()):
        if _OF_NO_PAGE.isdisjoint(parameters):
            path = reverse(name, kwargs={parameter: values[parameter] for parameter in parameters})
            pages += [Page(name, each, path) for each in clients if each.get(path).status_code == 200][:1]
    return pages


def _client_of(user: User) -> Client:
    client = Client(SERVER_NAME="localhost")
    client.force_login(user)
    return client


def _routes(patterns: Iterable[Any], outer: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    for pattern in patterns:
        parameters = (*outer, *pattern.pattern.converters)
        if isinstance(pattern, URLResolver):
            yield from _routes(pattern.url_patterns, parameters)
        else:
            yield pattern.name, parameters
