"""Something of every kind, the people around it, and an address for every route."""

import base64
import io

import pytest
from django.urls import URLResolver, get_resolver, reverse
from PIL import Image as Pillow

from notebooks_app.actions import notebooks
from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from notebooks_app.formats.source import Source
from notebooks_app.images import check_image, store_images
from notebooks_app.models import Figure, Image
from tests.authoring import published
from tests.school import answer, enrol
from tests.trainings import trained_adapter
from tests.tutor.access_rules import RULES, Rule
from tutor.accounts.actions import invite_teacher
from tutor.accounts.models import Invitation
from tutor.classroom.actions.assignments import Plan, assign
from tutor.classroom.actions.classes import add_class
from tutor.classroom.models import Work
from tutor.finetuning.models import Failure
from tutor.importing.actions import keep_upload
from tutor.scores.models import Comparison
from tutor.workspace.models import Batch, Explanation

PEOPLE = ("owner", "colleague", "student", "classmate", "outsider")


def routes(patterns=None, parameters=()):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        names = (*parameters, *pattern.pattern.converters)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, names)
        else:
            yield pattern.name, names


@pytest.fixture
def question(notebook):
    Pillow.new("RGB", (2, 2)).save(png := io.BytesIO(), "PNG")
    store_images([image := check_image(png.getvalue())])
    return add_question(notebook, Draft("What is 6 times 7?", figures=(Figure(image.digest),)))


def moodle_with_image(question):
    data = base64.b64encode(Image.objects.get(pk=question.shown_figures[0].digest).data).decode()
    return f"""<quiz><question type="essay"><questiontext format="html">
        <text><![CDATA[Why? <img src="@@PLUGINFILE@@/a.png">]]></text>
        <file name="a.png" encoding="base64">{data}</file>
    </questiontext></question></quiz>""".encode()


@pytest.fixture
def item(solve, teacher, question):
    solve("const answer = six;", "const answer = 6 * 7;")
    published(teacher, question, "const answer = 6 * 7;")
    classroom = add_class(teacher, "Set B", own_questions_allowed=True)
    return assign([classroom], Plan("Week one", [question]))[0].items.get()


@pytest.fixture
def people(teacher, colleague, item):
    classroom, other_class = item.assignment.classroom, add_class(colleague, "Chess")
    students = enrol(classroom, "Ana Silva"), enrol(classroom, "Ben Okoro"), enrol(other_class, "Cy Lee")
    return dict(zip(PEOPLE, (teacher, colleague, *students), strict=True))


@pytest.fixture
def paths(press, model, teacher, question, item, people):
    model.script("Because.")
    press(f"/questions/{question.pk}/explain/")
    invite_teacher(teacher, "Someone")
    run, student, classroom = question.runs.get(), people["student"], item.assignment.classroom
    attempt = answer(student, item, "41")
    values = {
        "notebook_id": question.notebook_id,
        "question_id": question.pk,
        "digest": question.shown_figures[0].digest,
        "run_id": run.pk,
        "round_id": run.rounds.last().pk,
        "explanation_id": Explanation.objects.get().pk,
        "failure_id": Failure.objects.get().pk,
        "invitation_id": Invitation.objects.get().pk,
        "user_id": teacher.pk,
        "batch_id": Batch.objects.create(
            notebook=question.notebook, started_by=teacher, rules={}, total=0
        ).pk,
        "upload_id": keep_upload(teacher, Source("quiz.xml", moodle_with_image(question))).pk,
        "comparison_id": Comparison.objects.create(notebook=question.notebook, setups=[], size=0).pk,
        "training_id": trained_adapter().pk,
        "chart": "models",
        "table": "questions",
        "place": 1,
        "purpose": "solving",
        "number": 1,
        "kind": "csv",
        "class_id": classroom.pk,
        "classroom_id": classroom.pk,
        "membership_id": student.memberships.get().pk,
        "join_request_id": classroom.join_requests.create(
            student=enrol(add_class(teacher, "Club"), "Ana Silva")
        ).pk,
        "assignment_id": item.assignment_id,
        "item_id": item.pk,
        "work_id": attempt.work_id,
        "attempt_id": attempt.pk,
        "message_id": attempt.work.messages.create(text="Why?", status="shown").pk,
        "report_id": attempt.work.reports.create().pk,
        "own_question_id": student.own_questions.create(classroom=classroom, text="my own sum").pk,
    }
    gone = notebooks.add_notebook(teacher, "Gone"), add_question(question.notebook, Draft("Gone"))
    for each in gone:
        notebooks.delete(each)
    special = {
        "restore-notebook": {"notebook_id": gone[0].pk},
        "restore-question": {"question_id": gone[1].pk},
        "study-practice": {"work_id": Work.objects.create(item=item, student=student, practice=1).pk},
    }
    return {
        name: reverse(name, kwargs={key: (values | special.get(name, {}))[key] for key in keys})
        for name, keys in routes()
        if RULES.get(name) is not Rule.PUBLIC
    }
