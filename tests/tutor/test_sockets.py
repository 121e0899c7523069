import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tests.school import browser_of, enrol
from tests.server import PASSWORD
from tests.sockets import Socket
from tutor.accounts.actions import password_reset_path
from tutor.classroom.actions.classes import add_class
from tutor.pages import consumers, live


@pytest.fixture
def student(teacher):
    return enrol(add_class(teacher, "8B"), "Ana Silva")


def test_socket_gets_only_its_own_users_updates(teacher, colleague, student):
    outsider = enrol(add_class(colleague, "Chess"), "Cy Lee")
    people = {"teacher": teacher, "colleague": colleague, "student": student, "outsider": outsider}
    groups = {"teachers": live.TEACHERS, "administrators": live.ADMINISTRATORS}
    groups |= {name: live.audience(user.pk) for name, user in people.items()}
    heard = {}
    for name, user in people.items():
        with Socket(browser_of(user)) as socket:
            for topic, group in groups.items():
                live.announce(group, topic)
            heard[name] = socket.heard(user)
    assert heard == {
        "teacher": ["teachers", "administrators", "teacher"],
        "colleague": ["teachers", "colleague"],
        "student": ["student"],
        "outsider": ["outsider"],
    }


def test_socket_opens_only_from_the_sites_own_pages(client):
    def opens(origin):
        with Socket(client, origin=origin) as socket:
            return socket.accepted

    others = [
        "",
        "null",
        "http://localhost:8001",
        "http://localhost",
        "http://localhost:8000.test",
        "http://[",
    ]
    assert [origin for origin in [*others, "https://localhost:8000"] if opens(origin)] == [
        "https://localhost:8000"
    ]


def test_signing_out_closes_that_browsers_sockets_alone(teacher, client):
    with Socket(client) as here, Socket(client) as other_tab, Socket(browser_of(teacher)) as at_home:
        again = Socket(client)
        client.post("/sign-out/")
        assert (here.until_closed(), other_tab.until_closed()) == ("signed-out", "signed-out")
        assert at_home.heard(teacher) == []
    with again:
        assert not again.accepted


def test_signing_in_as_someone_else_closes_the_first_users_socket(client, student):
    student.set_password(PASSWORD)
    student.save()
    with Socket(client) as socket:
        client.post("/sign-in/", {"username": student.username, "password": PASSWORD})
        assert socket.until_closed() == "signed-out"


@pytest.mark.parametrize(
    ("action", "reason"), [("reset", "signed-out"), ("delete", "signed-out"), ("remove", "")]
)
def test_teachers_action_on_a_student_closes_their_socket(action, reason, client, teacher, student):
    theirs = browser_of(student)
    with Socket(theirs) as socket, Socket(client) as teachers:
        path = reverse(f"{action}-student", args=[student.memberships.get().pk])
        assert client.post(path, {"name": student.name}).status_code == 302
        assert socket.until_closed() == reason
        teachers.heard(teacher)
    with Socket(theirs) as again:
        # Out of one class, they still have their account.
        assert again.accepted == (action == "remove")


def test_password_link_closes_the_sockets_of_other_browsers(colleague, colleagues_client):
    colleague.refresh_from_db()
    with Socket(colleagues_client) as socket:
        browser = Client()
        form = browser.get(password_reset_path(colleague)).url
        browser.post(form, {"new_password1": PASSWORD, "new_password2": PASSWORD})
        assert socket.until_closed() == "signed-out"


def test_removed_teacher_is_shut_out_until_brought_back(client, teacher, colleague, colleagues_client):
    colleague.set_password(PASSWORD)
    colleague.save()
    theirs, classroom = browser_of(colleague), add_class(colleague, "Chess")
    sign_in = {"username": "colleague", "password": PASSWORD}
    with Socket(theirs) as socket:
        assert "Bring back" in client.post(f"/settings/teachers/{colleague.pk}/remove/", follow=True).text
        assert socket.until_closed() == "signed-out"
    assert Client().post("/sign-in/", sign_in).status_code == 200
    assert "No class has this code" in Client().get(reverse("join-class"), {"code": classroom.join_code}).text
    client.post(f"/settings/teachers/{colleague.pk}/restore/")
    assert (theirs.get("/classes/").status_code, Client().post("/sign-in/", sign_in).status_code) == (
        302,
        302,
    )
    assert client.post(f"/settings/teachers/{teacher.pk}/remove/").status_code == 409


def test_socket_closes_when_its_session_runs_out(client, monkeypatch):
    monkeypatch.setattr(consumers, "RECHECK_SECONDS", 0.05)
    with Socket(client) as socket:
        Session.objects.update(expire_date=timezone.now())
        assert socket.until_closed() == "signed-out"
