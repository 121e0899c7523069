"""Teachers, notebooks and classes to measure on."""

from collections.abc import Iterable, Sequence

from benchmarks.school.provider import key, question_text
from notebooks_app.actions.notebooks import add_notebook
from notebooks_app.actions.questions import add_questions
from notebooks_app.actions.solutions import publish_each
from notebooks_app.drafts import Draft
from notebooks_app.models import Notebook, Question
from progressive.backends.base import Listener
from tutor.accounts.models import User
from tutor.classroom.actions.assignments import Plan, assign
from tutor.classroom.actions.classes import add_class
from tutor.classroom.models import Assignment
from tutor.jobs.actions import claim
from tutor.jobs.worker import work
from tutor.workspace.actions import reviews, runs

FIRST_CRATES = 301


def new_teacher() -> User:
    return User.objects.create(username="teacher", name="Teacher", is_administrator=True)


def new_notebook(teacher: User, size: int, crates: Iterable[int] | None = None) -> Notebook:
    notebook = add_notebook(teacher, "Eggs")
    numbers = list(crates or range(FIRST_CRATES, FIRST_CRATES + size))[:size]
    add_questions(notebook, [Draft(question_text(n), key(n), tags=(f"topic {n % 5}",)) for n in numbers])
    return notebook


def solve_here(teacher: User, questions: Iterable[Question]) -> None:
    for question in questions:
        runs.start_run(teacher, question, runs.rules_of(teacher))
    do_jobs()


def do_jobs() -> None:
    while job := claim():
        work(job, Listener())


def new_assignment(teacher: User, questions: Sequence[Question]) -> Assignment:
    """The questions are solved, approved and published first. It has a class of its own."""
    solve_here(teacher, questions)
    for question in questions:
        reviews.approve_round(teacher, question.runs.get().rounds.latest("number"))
    assert len(publish_each(teacher, questions).published) == len(questions)
    do_jobs()
    classroom = add_class(teacher, "Year 7", own_questions_allowed=True)
    return assign([classroom], Plan("Eggs", questions))[0]


def new_students(assignment: Assignment, count: int) -> list[User]:
    first = User.objects.count()
    students = User.objects.bulk_create(
        User(username=f"student{number}", name=f"Student {number}", is_student=True)
        for number in range(first, first + count)
    )
    for student in students:
        assignment.classroom.memberships.create(student=student)
    return students
