from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tests.server import PASSWORD
from tutor.accounts import throttling
from tutor.accounts.models import GuessCount
from tutor.accounts.passwords import slip_password
from tutor.classroom.actions.classes import add_class
from tutor.classroom.actions.joining import sign_up
from tutor.classroom.actions.students import reset_password

WRONG, IN, WAIT = 200, 302, 429


@pytest.fixture
def teacher(teacher):
    teacher.set_password(PASSWORD)
    teacher.save()
    return teacher


@pytest.fixture
def classroom(teacher):
    return add_class(teacher, "8B")


def browser(address="192.0.2.1"):
    """Its address is only a label in the request: nothing is sent anywhere."""
    client = Client(REMOTE_ADDR=address)
    client.get("/sign-in/")
    return client


def sign_in(client, username="owner", password="a wrong one"):
    return client.post("/sign-in/", {"username": username, "password": password})


def statuses(times, attempt):
    return [attempt().status_code for _ in range(times)]


@pytest.mark.parametrize("username", ["owner", "nobody"])
def test_eleventh_wrong_password_must_wait_whoever_it_is_for(teacher, username):
    spellings = [username, username.upper(), f" {username} ", username.replace("o", "ｏ")]
    assert {sign_in(browser(), spellings[n % 4]).status_code for n in range(10)} == {WRONG}
    refused = sign_in(browser(), username, PASSWORD)
    assert (refused.status_code, 0 < int(refused["Retry-After"]) <= 300) == (WAIT, True)
    assert "Wait 5 minutes" in refused.text
    GuessCount.objects.update(ends=timezone.now())
    assert sign_in(browser(), password=PASSWORD).status_code == IN


def test_guesses_sent_at_once_do_not_pass_the_limit(teacher):
    def guess(number):
        try:
            return sign_in(Client()).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(guess, range(16))).count(WRONG) == 10


def test_student_cannot_lock_out_the_teachers_own_browser(teacher):
    own, students = browser(), browser()
    sign_in(own, password=PASSWORD)
    own.post("/sign-out/")
    students.cookies["progtutor_known"] = "00000000-" + "0" * 24
    assert statuses(11, lambda: sign_in(students))[-1] == WAIT
    assert sign_in(browser("192.0.2.2"), password=PASSWORD).status_code == IN
    assert sign_in(own, password=PASSWORD).status_code == IN
    assert statuses(11, lambda: sign_in(own)) == [WRONG] * 10 + [WAIT]


def test_changing_address_gives_few_more_guesses(teacher):
    in_one_network = [sign_in(Client(REMOTE_ADDR=f"2001:db8::{n}")).status_code for n in range(11)]
    anywhere = [sign_in(Client(REMOTE_ADDR=f"192.0.2.{n}")).status_code for n in range(21)]
    assert (in_one_network.count(WRONG), anywhere.count(WRONG)) == (10, 20)


def test_one_address_cannot_try_a_password_on_everyone(teacher, monkeypatch):
    monkeypatch.setattr(throttling, "GUESSES_FROM_ONE_ADDRESS", 3)
    forwarded = [Client(HTTP_X_FORWARDED_FOR=f"192.0.2.{n}") for n in range(4)]
    assert [sign_in(each, f"user{n}").status_code for n, each in enumerate(forwarded)] == [WRONG] * 3 + [WAIT]


def test_class_behind_one_address_does_not_lock_itself_out(classroom):
    join = reverse("join-class")
    bored = browser()
    assert statuses(15, lambda: bored.get(join, {"code": "BCDF-BCDF"})) == [WRONG] * 10 + [WAIT] * 5
    assert bored.get(join, {"code": classroom.join_code}).status_code == WAIT
    for number in range(30):
        student, phone = sign_up(classroom, f"Student {number}", PASSWORD), Client(REMOTE_ADDR="192.0.2.1")
        assert phone.get(join, {"code": "OLD-CODE"}).status_code == WRONG
        assert "8B" in phone.get(join, {"code": classroom.join_code}).text
        assert sign_in(phone, student.username).status_code == WRONG
        assert sign_in(phone, student.username, PASSWORD).status_code == IN


def test_codes_are_limited_without_cookies_too(classroom, monkeypatch):
    monkeypatch.setattr(throttling, "CODES_WITH_NO_COOKIE", 2)
    assert statuses(3, lambda: Client().get(reverse("join-class"), {"code": "X"})) == [WRONG, WRONG, WAIT]


def test_join_page_shares_the_count_of_a_students_password_and_a_reset_clears_it(classroom):
    ana, guesser = sign_up(classroom, "Ana Silva", PASSWORD), browser()

    def join(password="green-teapot"):
        form = {"name": "ana  silva", "password": password, "again": password}
        return guesser.post(f"{reverse('join-class')}?code={classroom.join_code}", form)

    assert statuses(5, join) + statuses(5, lambda: sign_in(guesser, ana.username)) == [WRONG] * 10
    assert join(PASSWORD).status_code == WAIT
    reset_password(place := ana.memberships.get())
    assert sign_in(browser(), ana.username, slip_password(place.student)).status_code == IN


def test_claiming_to_be_a_namesake_is_a_guess_too(classroom):
    sign_up(classroom, "Ana Silva", PASSWORD)

    def join(password):
        form = {"name": "Ana Silva", "namesake": "on", "password": password, "again": password}
        return browser().post(f"{reverse('join-class')}?code={classroom.join_code}", form).status_code

    assert [join(f"green-teapot-{n}") for n in range(10)] == [IN] * 10
    assert join(PASSWORD) == WAIT


def test_signing_in_clears_the_sessions_that_have_expired(teacher):
    sign_in(browser(), password=PASSWORD)
    Session.objects.update(expire_date=timezone.now())
    sign_in(browser(), password=PASSWORD)
    assert Session.objects.get().expire_date > timezone.now()


def test_old_password_cannot_be_guessed_at_an_unattended_computer(client):
    def change(old):
        return client.post("/settings/password/", {"old_password": old, "new_password1": "too"})

    assert statuses(11, lambda: change(PASSWORD)) == [200] * 11
    assert statuses(11, lambda: change("a wrong one")) == [WRONG] * 10 + [WAIT]
