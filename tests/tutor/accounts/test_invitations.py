import pytest
from django.test import Client
from django.utils import timezone

from notebooks_app.refusal import Refusal
from tests.server import PASSWORD
from tutor.accounts import actions
from tutor.accounts.models import Invitation, User


def join(link, username="new", password=PASSWORD):
    fields = {"name": "New", "username": username, "password1": password, "password2": password}
    return Client().post(link, fields, follow=True)


def invite(client):
    return client.post("/settings/teachers/", {"invitee": "New"}, follow=True).context["link"]["url"]


def test_first_link_makes_the_administrator_once(db):
    replaced, link = actions.invite_first_administrator(), actions.invite_first_administrator()
    assert join(replaced).status_code == 404
    assert "Starter questions" in join(link).client.get("/", follow=True).text
    assert User.objects.get().is_administrator
    assert join(link, "second").status_code == 404
    assert actions.invite_first_administrator() is None


def test_invited_teacher_is_no_administrator_and_signs_in_in_any_case(client):
    join(invite(client), "Colleague")
    assert not User.objects.get(username="Colleague").is_administrator
    assert Client().post("/sign-in/", {"username": "cOLLEAGUE", "password": PASSWORD}).url == "/"


def test_mistake_in_the_form_does_not_spend_the_link(client):
    link = invite(client)
    assert "too short" in join(link, password="abc").text
    assert "taken" in join(link, username="OWNER").text
    assert "Starter questions" in join(link).text


def test_expired_or_withdrawn_link_is_refused(client):
    expired = invite(client)
    Invitation.objects.update(expires=timezone.now())
    withdrawn = invite(client)
    client.post(f"/settings/invitations/{Invitation.objects.last().pk}/withdraw/")
    assert [join(expired).status_code, join(withdrawn).status_code] == [404, 404]


def test_link_that_two_people_have_open_makes_one_account(client):
    invite(client)
    first, second = Invitation.objects.get(), Invitation.objects.get()
    actions.accept_invitation(first, User(username="one"))
    with pytest.raises(Refusal):
        actions.accept_invitation(second, User(username="two"))


def test_password_link_works_once(client, colleague):
    link = client.post(f"/settings/teachers/{colleague.pk}/reset/", follow=True).context["link"]["url"]
    theirs = Client()
    theirs.post(theirs.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert User.objects.get(pk=colleague.pk).check_password(PASSWORD)
    assert "has been used" in Client().get(link, follow=True).text
