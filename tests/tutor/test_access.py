"""Every route, as each kind of person. A new route fails here until `access_rules.py` has its rule."""

import base64
import io
from copy import deepcopy

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from PIL import Image as Pillow

from notebooks_app.actions import notebooks
from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from notebooks_app.formats.source import Source
from notebooks_app.images import check_image, store_images
from notebooks_app.models import Figure, Image
from tests.authoring import published
from tests.school import answer, browser_of, enrol
from tests.sockets import Socket
from tests.trainings import trained_adapter
from tests.tutor.access_rules import RULES, SOCKET_RULES, Rule
from tutor import asgi
from tutor.accounts.actions import invite_teacher
from tutor.accounts.models import Invitation
from tutor.classroom.actions.assignments import Plan, assign
from tutor.classroom.actions.classes import add_class
from tutor.classroom.models import Work
from tutor.finetuning.models import Failure
from tutor.importing.actions import keep_upload
from tutor.scores.models import Comparison
from tutor.workspace.models import Batch, Explanation

LET_IN, REFUSED, HIDDEN = "let in", 403, 404
PEOPLE = ("owner", "colleague", "student", "classmate", "outsider")
EXPECTED = {
    Rule.SIGNED_IN: (LET_IN, LET_IN, LET_IN, LET_IN, LET_IN),
    Rule.ANY_TEACHER: (LET_IN, LET_IN, REFUSED, REFUSED, REFUSED),
    Rule.ADMINISTRATOR: (LET_IN, REFUSED, REFUSED, REFUSED, REFUSED),
    Rule.OWNER: (LET_IN, HIDDEN, REFUSED, REFUSED, REFUSED),
    Rule.ANY_STUDENT: (REFUSED, REFUSED, LET_IN, LET_IN, LET_IN),
    Rule.CLASS_MEMBER: (REFUSED, REFUSED, LET_IN, LET_IN, HIDDEN),
    Rule.THAT_STUDENT: (REFUSED, REFUSED, LET_IN, HIDDEN, HIDDEN),
}
CLASS, STUDENT, MODEL = ("6 times 7", "Set B", "Week one"), ("Ana Silva", "my own sum"), ("test-model",)
UNSEEN = dict(
    zip(PEOPLE, [(), CLASS + STUDENT, MODEL, MODEL + STUDENT, MODEL + STUDENT + CLASS], strict=True)
)
FORMS = {"move-question": {"direction": "up"}}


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


def visit(client, name, path):
    """What each method that the route takes gives. Whatever the visit changes is undone."""
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        responses = [client.get(path), client.post(path, FORMS.get(name, {}))]
        transaction.set_rollback(True)
    client.cookies = cookies
    return [response for response in responses if response.status_code != 405]


def outcome(response):
    return LET_IN if response.status_code in {200, 204, 302, 409} else response.status_code


def test_every_route_has_a_rule_and_every_rule_a_route():
    assert sorted(name for name, _keys in routes()) == sorted(RULES)
    assert sorted(str(route.pattern) for route in asgi.sockets.routes) == sorted(SOCKET_RULES)


def faults_of_stranger(paths):
    client = Client()
    for name, path in paths.items():
        page, script = client.get(path), client.post(path, headers={"HX-Request": "true"})
        if not page.get("Location", "").startswith("/sign-in/") or script.status_code != 401:
            yield "stranger", name


def faults_of(person, user, paths):
    client = browser_of(user)
    for name, path in paths.items():
        responses, expected = visit(client, name, path), EXPECTED[RULES[name]][PEOPLE.index(person)]
        if name in {"workspace", "study"} and expected == REFUSED:
            assert responses.pop(0).url == reverse(user.home)
        if {outcome(response) for response in responses} != {expected}:
            yield person, name, [response.status_code for response in responses]
        for response in responses:
            yield from ((person, name, word) for word in UNSEEN[person] if word.encode() in response.content)


def faults_without_token(user, paths):
    client = Client(enforce_csrf_checks=True)
    client.force_login(user)
    public = {"sign-in": "/sign-in/", "join": "/join/a/", "join-class": reverse("join-class")}
    for name, path in (paths | public).items():
        if "out of date" not in client.post(path).text:
            yield "no CSRF token", name


def faults_of_sockets(people):
    for path, rule in SOCKET_RULES.items():
        visitors = {"stranger": Client(), **{person: browser_of(user) for person, user in people.items()}}
        for (person, client), expected in zip(visitors.items(), (REFUSED, *EXPECTED[rule]), strict=True):
            with Socket(client, path) as socket:
                if socket.accepted != (expected == LET_IN):
                    yield person, path


def test_each_person_gets_what_the_rules_say(paths, people):
    faults = [fault for person, user in people.items() for fault in faults_of(person, user, paths)]
    faults += [*faults_of_stranger(paths), *faults_without_token(people["owner"], paths)]
    assert [*faults, *faults_of_sockets(people)] == []


def test_colleagues_home_shows_nothing_of_the_owners(colleagues_client, question):
    assert question.text not in colleagues_client.get("/", follow=True).text


def test_what_commands_store_belongs_to_the_administrators(client, colleagues_client):
    path = f"/questions/{add_question(notebooks.notebook_for_commands(), Draft('Why?')).pk}/"
    assert (client.get(path).status_code, colleagues_client.get(path).status_code) == (200, 404)


def test_question_cannot_be_put_in_a_colleagues_notebook(colleagues_client, notebook):
    own = colleagues_client.post("/notebooks/new/", {"name": "Mine"}).url
    colleagues_client.post(f"{own}add/", {"text": "Planted", "notebook": notebook.pk})
    assert not notebook.questions.exists()


def test_post_from_another_site_is_refused_even_with_a_token(teacher, question):
    client = Client(enforce_csrf_checks=True)
    client.force_login(teacher)
    client.get("/settings/")

    def post(origin):
        headers = {"X-CSRFToken": client.cookies["progtutor_csrf"].value, "Origin": origin}
        return client.post(f"/questions/{question.pk}/delete/", headers=headers).status_code

    assert (post("http://testserver:81"), post("http://testserver")) == (403, 302)
