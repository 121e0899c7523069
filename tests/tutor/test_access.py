"""Every route, as a stranger and as another teacher. A new route fails here until it has a rule."""

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from notebooks_app.actions.notebooks import notebook_for_commands
from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from tutor.accounts.actions import invite_teacher
from tutor.accounts.models import Invitation
from tutor.finetuning.models import Failure
from tutor.workspace.models import Explanation

PUBLIC = {"healthz", "sign-in", "join", "reset-password"}
ANY_TEACHER = {
    *(
        "workspace",
        "deleted",
        "add-notebook",
        "preview-note",
        "preview-question",
        "failures",
        "download-failures",
    ),
    *("settings", "set-wait", "change-password", "model-badge", "sign-out"),
}
ADMINISTRATORS = {
    *(
        "teachers",
        "make-reset-link",
        "withdraw-invitation",
        "model-settings",
        "model-status",
        "stop-model-test",
    ),
}


def routes(patterns=None, parameters=()):
    for pattern in patterns or get_resolver().url_patterns:
        names = (*parameters, *pattern.pattern.converters)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, names)
        else:
            yield pattern.name, names


@pytest.fixture
def paths(solve, press, model, teacher, question):
    run = solve("const answer = six;", "const answer = 6 * 7;")
    model.script("Because.")
    press(f"/questions/{question.pk}/explain/")
    invite_teacher(teacher, "Someone")
    values = {
        "notebook_id": question.notebook_id,
        "question_id": question.pk,
        "run_id": run.pk,
        "round_id": run.rounds.last().pk,
        "explanation_id": Explanation.objects.get().pk,
        "failure_id": Failure.objects.get().pk,
        "invitation_id": Invitation.objects.get().pk,
        "user_id": teacher.pk,
        "purpose": "solving",
        "number": 1,
    }
    return {
        name: reverse(name, kwargs={key: values[key] for key in keys})
        for name, keys in routes()
        if name not in PUBLIC
    }


def test_stranger_is_sent_to_sign_in(paths):
    for path in paths.values():
        assert Client().get(path).url.startswith("/sign-in/"), path
        assert Client().post(path, headers={"HX-Request": "true"}).status_code == 401, path


def test_colleague_reaches_nothing_of_the_owners(paths, colleagues_client, question):
    for name, path in paths.items():
        if name in ANY_TEACHER:
            assert question.text not in colleagues_client.get(path, follow=True).text, path
        else:
            statuses = {colleagues_client.get(path).status_code, colleagues_client.post(path).status_code}
            assert statuses - {405} == {403 if name in ADMINISTRATORS else 404}, path


def test_owner_opens_every_page(paths, client):
    for path in paths.values():
        assert client.get(path, follow=True).status_code in {200, 405}, path


def test_what_commands_store_belongs_to_the_administrators(client, colleagues_client):
    path = f"/questions/{add_question(notebook_for_commands(), Draft('Why?')).pk}/"
    assert (client.get(path).status_code, colleagues_client.get(path).status_code) == (200, 404)


def test_question_cannot_be_put_in_a_colleagues_notebook(colleagues_client, notebook):
    own = colleagues_client.post("/notebooks/new/", {"name": "Mine"}).url
    colleagues_client.post(f"{own}add/", {"text": "Planted", "notebook": notebook.pk})
    assert not notebook.questions.exists()


def test_post_needs_its_csrf_token(teacher, question):
    client = Client(enforce_csrf_checks=True)
    client.force_login(teacher)
    assert client.post(f"/questions/{question.pk}/delete/").status_code == 403
