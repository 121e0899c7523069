"""Every route that is a page, with something to show and with nothing. A new route is taken in by itself."""

# ruff: noqa: F811

from contextlib import contextmanager

import pytest
from django.conf import settings
from django.test import Client
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.pages import chromium, listen_for_errors
from tests.school import browser_of, enrol
from tests.services.deployment import Deployment
from tests.tutor.conftest import client, colleague, do_jobs, model, notebook, press, solve, teacher  # noqa: F401
from tests.tutor.whole_site import item, paths, people, question, routes  # noqa: F401
from tutor.accounts.actions import invite_teacher
from tutor.classroom.actions.classes import add_class

pytestmark = [pytest.mark.browser, pytest.mark.timeout(1200)]


@pytest.fixture
def walk(tmp_path, model, audit, require_program):
    """Audits those of the addresses that are whole pages, each as the first of the people who can open it."""

    def walk(state, addresses, users, status=200):
        clients = [browser_of(user) if user else Client() for user in users]
        visits = {}
        for name, path in addresses.items():
            if client := next((each for each in clients if is_page(each.get(path), status)), None):
                visits[name] = path, client.cookies.get(settings.SESSION_COOKIE_NAME)
        with Deployment(tmp_path / state) as site, tab(require_program, status) as page:
            site.up()
            for name, (path, session) in visits.items():
                page.context.clear_cookies()
                if session:
                    page.context.add_cookies([{"name": session.key, "value": session.value, "url": site.url}])
                assert page.goto(site.url + path).status == status
                if page.locator("#live").count():
                    expect(page.locator("body[data-connected]")).to_be_attached()
                audit(page, f"{state}-{name}")
            assert "Traceback" not in site.logs()
        return set(visits)

    return walk


def is_page(response, status):
    return response.status_code == status and response.getvalue().lstrip().lower().startswith(
        b"<!doctype html"
    )


@contextmanager
def tab(require_program, status):
    with chromium(require_program) as browser:
        context = browser.new_context()
        errors = listen_for_errors(context, console=status == 200)
        yield context.new_page()
        assert errors == []


def test_pages_with_something_to_show(walk, paths, people):
    seen = walk("full", paths, [people["owner"], people["student"]])
    assert seen >= {"question", "review", "solution", "assignment", "study-question", "failure", "training"}


def test_pages_with_nothing_to_show(walk, teacher, colleague):
    addresses = {name: reverse(name) for name, keys in routes() if not keys}
    addresses["join"] = invite_teacher(teacher, "Someone")
    seen = walk("empty", addresses, [None, teacher, enrol(add_class(colleague, "Chess"), "Cy Lee")])
    assert seen >= {"sign-in", "join", "workspace", "classes", "scores", "failures", "trainings", "study"}


def test_pages_that_refuse(walk, colleague):
    assert walk("missing", {"question": "/questions/999/"}, [colleague], 404)
    assert walk("refused", {"usage": reverse("usage")}, [colleague], 403)
