"""Requests from a page whose owner is no longer the one who is signed in."""

# ruff: noqa: F811

import re
from pathlib import Path

import pytest
from django.conf import settings
from django.test import Client
from django.urls import reverse

from tests.school import browser_of
from tests.server import PASSWORD
from tests.sockets import Socket
from tests.tutor.test_access import visit
from tests.tutor.whole_site import item, paths, people, question  # noqa: F401
from tutor.accounts.models import User
from tutor.pages.owners import FIELD, HEADER, draft_key, mark_of

POST_FORM = re.compile(r'<form[^>]*method="post".*?</form>', re.DOTALL)


@pytest.mark.slow
def test_every_route_refuses_anothers_page(paths, people):
    mark, public = mark_of(people["classmate"]), [reverse("sign-in"), reverse("join-class")]
    for user in (people["owner"], people["student"]):
        client = browser_of(user)
        for path in [*paths.values(), *public]:
            part, form = client.get(path, headers={HEADER: mark}), client.post(path, {FIELD: mark})
            assert (part.status_code, form.status_code) == (401, 403), path
            assert "Someone else has signed in" in form.text


@pytest.mark.slow
def test_every_form_names_its_owner_and_no_answer_is_stored_for_the_next_person(paths, people):
    forms = 0
    for user in (people["owner"], people["student"]):
        client = browser_of(user)
        for name, path in paths.items():
            for response in visit(client, name, path):
                if response.get("Content-Type", "").startswith("image/"):
                    assert "Cookie" in response["Vary"], name
                    continue
                assert "no-store" in response["Cache-Control"], name
                for form in POST_FORM.findall(response.content.decode(errors="ignore")):
                    assert f'name="{FIELD}" value="{mark_of(user)}"' in form, name
                    forms += 1
    assert forms > 100


def test_scripts_send_and_store_only_through_the_modules_that_name_the_owner():
    def using(pattern):
        scripts = Path(settings.ASSETS_DIR, "static").rglob("*.js")
        return sorted(path.name for path in scripts if re.search(pattern, path.read_text(encoding="utf-8")))

    assert using(r"\bfetch\(|sendBeacon|XMLHttpRequest|new WebSocket|document\.cookie") == [
        *("owner.js", "plain-drafts.js", "requests.js")
    ]
    switches = ["notes.js", "preferences.js", "study-keypad.js", "workspace.js"]
    assert using("localStorage|sessionStorage|indexedDB") == sorted(
        ["owner.js", "plain-drafts.js", "storage.js", *switches]
    )


def test_write_by_a_browsers_script_must_name_its_page(client, teacher, question):
    def save(**headers):
        headers |= {"HX-Request": "true", "Origin": "http://testserver"}
        return client.post(f"/questions/{question.pk}/note/", {"base": "", "text": "Hi"}, headers=headers)

    assert (save().status_code, question.notes.count()) == (409, 0)
    assert save(**{HEADER: mark_of(teacher)}).json() == {"text": "Hi"}


def test_socket_opens_only_for_the_page_of_the_one_who_is_signed_in(client, teacher, colleague):
    def opens(owner):
        with Socket(client, owner=owner) as socket:
            return socket.accepted

    assert [opens(owner) for owner in (mark_of(teacher), mark_of(colleague), "")] == [True, False, False]


def test_answer_to_an_old_tab_leaves_the_next_persons_cookies_alone(client):
    old_tab = Client()
    old_tab.cookies[settings.SESSION_COOKIE_NAME] = client.cookies[settings.SESSION_COOKIE_NAME].value
    assert client.post("/sign-out/").cookies[settings.SESSION_COOKIE_NAME].value == ""
    asked, shown = old_tab.get("/signed-in/", headers={"HX-Request": "true"}), old_tab.get("/signed-out/")
    assert (asked.status_code, shown.status_code, [*asked.cookies, *shown.cookies]) == (401, 200, [])


@pytest.mark.parametrize(("is_student", "lasts"), [(True, ""), (False, 14 * 24 * 3600)])
def test_students_sign_in_ends_when_the_browser_closes(colleague, is_student, lasts):
    colleague.is_student = is_student
    colleague.set_password(PASSWORD)
    colleague.save()
    response = Client().post("/sign-in/", {"username": colleague.username, "password": PASSWORD})
    assert response.cookies[settings.SESSION_COOKIE_NAME]["max-age"] == lasts


def test_draft_key_outlasts_a_password_but_not_the_account(colleague):
    before, number = (mark_of(colleague), draft_key(colleague)), colleague.pk
    colleague.set_password("another")
    colleague.save()
    colleague.refresh_from_db()
    assert (mark_of(colleague), draft_key(colleague)) == before
    colleague.delete()
    successor = User.objects.create(pk=number, username="colleague")
    assert not {mark_of(successor), draft_key(successor)} & {*before}


def test_key_of_a_ticket_is_given_again_only_to_the_author(client, colleagues_client, teacher):
    made = Client().get(reverse("new-ticket"), {"author": teacher.pk}).json()
    asking = [(client, "ticket"), (colleagues_client, "ticket"), (colleagues_client, "new-ticket")]
    query = {"ticket": made["ticket"], "author": teacher.pk}
    keys = [each.get(reverse(route), query).json()["key"] for each, route in asking]
    assert [key == made["key"] for key in keys] == [True, False, False]


@pytest.mark.parametrize(
    "elsewhere", ["//example.org/", "https://example.org/", "/\\example.org", "sign-out", ""]
)
def test_only_its_owner_goes_back_to_a_cleared_page(client, colleagues_client, teacher, elsewhere):
    def goes_to(client, path):
        return client.get(reverse("resume"), {"owner": mark_of(teacher), "next": path}).url

    assert [
        goes_to(client, "/scores/?a=1"),
        goes_to(colleagues_client, "/scores/"),
        goes_to(client, elsewhere),
    ] == ["/scores/?a=1", "/", "/"]
