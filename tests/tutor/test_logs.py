import errno
import io
import json
import logging

import pytest
from django.test import Client

from tests.provider import Refuse
from tests.study import Lesson
from tutor import logs
from tutor.accounts import selectors

PRIVATE = "Maya-wrote-this"


@pytest.fixture
def lines(caplog):
    """What the log holds so far, at its most talkative."""
    caplog.set_level(logging.INFO, "tutor")
    handler = logging.StreamHandler(written := io.StringIO())
    handler.setFormatter(logs.JsonLines())
    logging.root.addHandler(handler)

    def read():
        assert "Maya" not in written.getvalue()
        return [json.loads(line) for line in written.getvalue().splitlines()]

    yield read
    logging.root.removeHandler(handler)


def test_site_writes_its_log_with_this_formatter():
    assert logs.JsonLines in [type(handler.formatter) for handler in logging.root.handlers]


def test_request_is_logged_by_its_route_without_path_query_or_headers(lines, client, teacher):
    client.get("/settings/", {"q": PRIVATE})
    Client().get(f"/join/{PRIVATE}/")
    Client().generic(PRIVATE, f"/{PRIVATE}/")
    Client().get("/sign-in/", headers={"Host": f"{PRIVATE}.test"})
    Client(enforce_csrf_checks=True).post(f"/join/{PRIVATE}/", headers={"Origin": f"http://{PRIVATE}.test"})
    requests = [(each["route"], each["status"], each["user"]) for each in lines() if "ms" in each]
    assert requests == [
        ("/settings/", 200, teacher.pk),
        ("/join/<slug:token>/", 404, None),
        (None, 404, None),
        (None, 400, None),
        ("/join/<slug:token>/", 403, None),
    ]


def test_crash_is_logged_with_its_frames_and_causes_but_no_messages(lines, db, monkeypatch):
    def fail_with(token):
        try:
            raise OSError(errno.ENOSPC, token)
        except OSError as error:
            error.add_note(token)
            raise ValueError(token) from error

    monkeypatch.setattr(selectors, "invitation_for", fail_with)
    assert Client(raise_request_exception=False).get(f"/join/{PRIVATE}/").status_code == 500
    (crash,) = [each for each in lines() if each["level"] == "ERROR"]
    assert (crash["error"], crash["route"], crash["status"]) == ("ValueError", "/join/<slug:token>/", 500)
    assert "in fail_with" in crash["traceback"]
    assert f"OSError [{errno.ENOSPC}]" in crash["traceback"]


def test_librarys_message_keeps_only_its_opening_words(lines):
    library = logging.getLogger("library")
    library.error("Cannot connect to %s", f"redis://:{PRIVATE}@localhost")
    library.error(f"Task exception was never retrieved\nfuture: {PRIVATE}")
    library.error(ValueError(PRIVATE))
    logging.getLogger("tutor.any").warning("Job %s failed: %s", 7, ValueError(PRIVATE))
    assert [each["message"] for each in lines()] == [
        "Cannot connect to",
        "Task exception was never retrieved",
        "",
        "Job 7 failed: ValueError",
    ]


def test_provider_that_repeats_a_students_words_does_not_get_them_logged(
    lines, teacher, notebook, do_jobs, model, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "Mayas-schools-key")
    lesson = Lesson(teacher, notebook, do_jobs)
    model.script(*[Refuse(400, f"Cannot answer {PRIVATE} for Mayas-schools-key")] * 3)
    lesson.enrol("Maya Okafor", "mokafor").open(lesson.set_crates()).ask(f"Why is it so? {PRIVATE}")
    assert [each["message"][-19:] for each in lines() if each["level"] != "INFO"] == ["refused the request"]
