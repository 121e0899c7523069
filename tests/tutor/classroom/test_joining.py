from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import segno
from django.db import connection
from django.test import Client
from django.utils import timezone

from tests.school import browser_of, enrol
from tutor.accounts.models import User
from tutor.classroom import addresses, names
from tutor.classroom.actions.classes import add_class
from tutor.classroom.models import Classroom


def join(classroom, name, password="red fox", client=None, **more):
    data = {"name": name, "password": password, "again": password, **more}
    return (client or Client()).post(f"/join/?code={classroom.join_code}", data, follow=True)


def test_new_class_has_own_questions_off_and_its_zone(client):
    client.post("/classes/new/", {"name": "9C", "time_zone": "Europe/Lisbon", "daily_messages": 5})
    made = Classroom.objects.get()
    assert (made.own_questions_allowed, made.zone.key, made.daily_messages) == (False, "Europe/Lisbon", 5)


def test_student_joins_with_no_email_and_signs_in_with_the_username_shown(classroom):
    assert "zoe.khan" in join(classroom, " Zoë  Khan ").text
    assert classroom.memberships.get().student.name == "Zoë Khan"
    signed_in = Client().post("/sign-in/", {"username": "Zoe.Khan", "password": "red fox"})
    assert signed_in.url == "/study/"


def test_code_is_read_in_any_case_and_spacing(classroom):
    assert "Join 8B" in Client().get("/join/", {"code": f" {classroom.shown_code.lower()} "}).text
    assert "No class has this code" in Client().get("/join/", {"code": "BBBB-\0BBBB"}).text


def test_namesake_is_asked_first_and_then_told_apart(client, classroom, ana, assignment):
    assert "If that is you, sign in" in join(classroom, "ana silva").text
    assert classroom.memberships.count() == 1
    for _press in range(2):
        assert "ana.silva2" in join(classroom, "Ana Silva", namesake="on").text
    assert classroom.memberships.count() == 1
    client.post(f"/join-requests/{classroom.join_requests.get().pk}/let-in/")
    assert classroom.memberships.count() == 2
    grid = client.get(f"/assignments/{assignment.pk}/").text
    assert "Ana Silva (ana.silva)" in grid
    assert "Ana Silva (ana.silva2)" in grid


def test_names_in_other_scripts_get_usernames_for_any_keyboard(classroom):
    assert [enrol(classroom, name).username for name in ("王芳", "محمد", "Groß")] == [
        "student",
        "student2",
        "gross",
    ]


@pytest.mark.parametrize(
    ("password", "again", "problem"),
    [
        ("fox", "fox", "at least 6"),
        ("123456", "123456", "easy to guess"),
        ("zoekhan", "zoekhan", "easy to guess"),
        ("red fox", "red fix", "passwords differ"),
    ],
)
def test_poor_password_is_explained(classroom, password, again, problem):
    assert problem in join(classroom, "Zoe Khan", password, again=again).text
    assert not classroom.memberships.exists()


def test_teachers_still_need_a_longer_password(teacher):
    teacher.set_password("the old one")
    teacher.save()
    data = {"old_password": "the old one", "new_password1": "red fox", "new_password2": "red fox"}
    assert "at least 8" in browser_of(teacher).post("/settings/password/", data).text


def test_signed_in_student_joins_a_second_class_once(colleague, ana):
    other, own = add_class(colleague, "Chess"), browser_of(ana)
    assert "Join as Ana Silva" in own.get(f"/join/?code={other.join_code}").text
    for _press in range(2):
        assert own.post(f"/join/?code={other.join_code}").url == "/study/"
    assert ana.memberships.count() == 2


def test_teacher_cannot_join_and_so_be_reset_by_a_colleague(classroom, colleagues_client):
    assert "signed in as a teacher" in join(classroom, "Colleague", client=colleagues_client).text
    assert not classroom.memberships.exists()


@pytest.mark.parametrize(
    ("action", "answer"),
    [("code/renew", "No class has"), ("code/open", "closed to new"), ("archive", "No class has")],
)
def test_old_or_closed_code_lets_no_one_in(client, classroom, action, answer):
    client.post(f"/classes/{classroom.pk}/{action}/")
    assert answer in join(classroom, "Zoe Khan").text
    assert not User.objects.filter(is_student=True).exists()


def test_removed_student_cannot_walk_back_in(client, classroom, ana):
    client.post(f"/students/{ana.memberships.get().pk}/remove/")
    assert "took you out" in join(classroom, "", client=browser_of(ana)).text


def test_localhost_comes_with_what_to_do(client, classroom):
    assert (
        "--host 0.0.0.0"
        in client.get(f"/classes/{classroom.pk}/code/", headers={"Host": "localhost:8000"}).text
    )


def test_server_on_a_network_shows_an_address_that_phones_reach(client, classroom, settings, monkeypatch):
    settings.ALLOWED_HOSTS = ["*"]
    monkeypatch.setattr(addresses, "_network_addresses", lambda: ["192.0.2.7", "198.51.100.2"])

    def shows(host, **query):
        page = client.get(f"/classes/{classroom.pk}/code/", query, headers={"Host": "localhost:8000"}).text
        code = segno.make(f"http://{host}/join/?code={classroom.join_code}", error="m")
        return code.svg_inline(omitsize=True, light="#fff") in page and "--host" not in page

    assert shows("192.0.2.7:8000")
    assert shows("192.0.2.7:8000", address="example.org")
    assert shows("198.51.100.2:8000", address="198.51.100.2:8000")


def test_joining_again_with_the_same_password_signs_in_and_makes_no_second_account(classroom):
    def press(_):
        page = join(classroom, "Zoe Khan").text
        connection.close()
        return page

    with ThreadPoolExecutor(3) as pool:
        pages = [*pool.map(press, range(3)), press(0)]
    assert all("zoe.khan<" in page for page in pages)
    assert classroom.memberships.count() == 1


def test_code_expires_after_a_day_and_one_press_opens_it_again(client, classroom, ana, monkeypatch):
    students, end = f"/classes/{classroom.pk}/students/", classroom.joinable_until.astimezone(classroom.zone)
    assert f"It works until {end:%a} {end.day} {end:%b, %H:%M}." in client.get(students).text
    tomorrow = timezone.now() + timedelta(hours=24, minutes=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    assert "This code has expired" in join(classroom, "Zoe Khan").text
    assert browser_of(ana).get(f"/join/?code={classroom.join_code}").url == "/study/"
    assert "The code expired on" in client.get(students).text
    client.post(f"/classes/{classroom.pk}/code/open/", {"open": "yes"})
    join(classroom, "Zoe Khan")
    assert classroom.memberships.count() == 2


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("Ana Silva", "SILVA,  Ána", True),
        ("Ana Silva", "AnaSilva", True),
        ("Ana Silva", "Silva-Ana.", True),
        ("Ana Silva", "Ana Sil\u200bva 2", True),
        ("Mary Ann O'Neil", "Oneil Maryann", True),
        ("Søren Łaska", "Soren Laska", True),
        ("王芳", "芳 王", True),
        ("Amy Lee", "May Lee", False),
        ("Pupil 1", "Pupil 2", False),
        ("राम", "रमा", False),
    ],
)
def test_names_are_alike_whatever_their_case_accents_spacing_and_order(first, second, alike):
    assert (names.are_alike(first, second), names.are_alike(second, first)) == (alike, alike)


@pytest.mark.parametrize("is_removed", [False, True])
def test_namesake_sees_nothing_until_let_in(client, classroom, item, ana, is_removed):
    if is_removed:
        client.post(f"/students/{ana.memberships.get().pk}/remove/")
    second, question = Client(), f"/study/questions/{item.pk}/"
    assert "has to let you into 8B" in join(classroom, "silva ÁNA", client=second, namesake="on").text
    assert "Fractions" not in second.get("/study/").text
    assert second.get(question).status_code == 404
    assert "silva.ana" not in client.get(f"/assignments/{item.assignment_id}/results.csv").text
    assert '<span class="count">1' in client.get("/settings/").text
    assert "Ana Silva (ana.silva)" in client.get(f"/classes/{classroom.pk}/waiting/").text
    client.post(f"/join-requests/{classroom.join_requests.get().pk}/let-in/")
    assert second.get(question).status_code == 200
    assert 'class="count"' not in client.get("/settings/").text


def test_namesake_from_another_class_waits_and_keeps_the_account_if_turned_away(
    client, classroom, colleague, ana
):
    other = enrol(add_class(colleague, "Chess"), "Ana Silva")
    for _press in range(2):
        page = join(classroom, "", client=browser_of(other)).text
        assert ("has to let you into 8B" in page, "You have joined" in page) == (True, False)
    client.post(f"/join-requests/{classroom.join_requests.get().pk}/turn-away/")
    assert [place.classroom.name for place in User.objects.get(pk=other.pk).memberships.all()] == ["Chess"]


def test_account_made_only_to_ask_goes_when_it_is_turned_away(client, classroom, ana):
    join(classroom, "Ana Silva", client=(second := Client()), namesake="on")
    client.post(f"/join-requests/{classroom.join_requests.get().pk}/turn-away/")
    assert User.objects.get(is_student=True) == ana
    assert second.get("/study/").url.startswith("/sign-in/")


@pytest.mark.parametrize(
    ("name", "waits"),
    [
        *((name, True) for name in ("Ana", "ana s", "A. Silva", "Ana M Silva", "Ana Silva Jr")),
        *((name, False) for name in ("Ana Costa", "Ana C", "Bea Silva", "Anabel", "A S")),
    ],
)
def test_more_or_less_of_a_students_name_waits_too(client, classroom, ana, name, waits):
    join(classroom, name, namesake="on")
    assert (classroom.join_requests.count(), classroom.memberships.count()) == ((1, 1) if waits else (0, 2))
    assert ("Ana Silva (ana.silva)" in client.get(f"/classes/{classroom.pk}/waiting/").text) == waits


def test_part_of_a_name_with_the_same_password_does_not_sign_in_as_that_student(classroom):
    join(classroom, "Sam Brown")
    join(classroom, "Sam", namesake="on")
    assert classroom.join_requests.get().student.name == "Sam"


def test_username_keeps_letters_that_have_a_stroke(classroom):
    assert enrol(classroom, "Søren Łaska").username == "soren.laska"
