"""Every route, as each kind of person. A new route fails here until `access_rules.py` has its rule."""

# ruff: noqa: F811

from copy import deepcopy

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse

from notebooks_app.actions import notebooks
from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from tests.school import browser_of
from tests.sockets import Socket
from tests.tutor.access_rules import RULES, SOCKET_RULES, Rule
from tests.tutor.whole_site import PEOPLE, item, paths, people, question, routes  # noqa: F401
from tutor import asgi

LET_IN, REFUSED, HIDDEN = "let in", 403, 404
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


@pytest.mark.slow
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
