import secrets
from datetime import timedelta

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.tokens import default_token_generator
from django.contrib.sessions.models import Session
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from notebooks_app.starter import add_starter_notebook
from tutor.accounts import selectors
from tutor.accounts.models import Invitation, User

INVITATION_LIFETIME = timedelta(days=14)


@transaction.atomic
def invite_first_administrator() -> str | None:
    """The path of a new link, which replaces any earlier one. None once there is an administrator."""
    if selectors.has_administrator():
        return None
    Invitation.objects.filter(makes_administrator=True).delete()
    return _invite("", makes_administrator=True)


def invite_teacher(administrator: User, invitee: str) -> str:
    selectors.require_administrator(administrator)
    return _invite(invitee, makes_administrator=False)


def _invite(invitee: str, *, makes_administrator: bool) -> str:
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(
        token_hash=selectors.hash_token(token),
        invitee=invitee,
        makes_administrator=makes_administrator,
        expires=timezone.now() + INVITATION_LIFETIME,
    )
    return reverse("join", args=[token])


def withdraw_invitation(invitation: Invitation) -> None:
    invitation.delete()


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> None:
    # Two people may have the same link open: whoever deletes the row gets the account.
    deleted, _counts = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise Refusal(_("This link has already been used. Sign in, or ask for a new link."))
    user.is_administrator = invitation.makes_administrator
    user.save()
    add_starter_notebook(user)


@transaction.atomic
def remove_teacher(administrator: User, teacher: User) -> None:
    """They can no longer sign in. All that they made stays, and their students can go on working."""
    selectors.require_administrator(administrator)
    if teacher.is_administrator:
        raise Refusal(_("An administrator cannot be removed."))
    teacher.is_active = False
    teacher.save(update_fields=["is_active"])
    end_sessions(teacher)


def restore_teacher(administrator: User, teacher: User) -> None:
    selectors.require_administrator(administrator)
    User.objects.filter(pk=teacher.pk).update(is_active=True)


def end_sessions(user: User) -> None:
    sessions = Session.objects.iterator()
    theirs = [each.pk for each in sessions if each.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()


def password_reset_path(user: User) -> str:
    """A link that works until the password is changed or the user signs in, and for three days at most."""
    token = default_token_generator.make_token(user)
    return reverse("reset-password", args=[urlsafe_base64_encode(str(user.pk).encode()), token])


def set_solving_preferences(user: User, **preferences: object) -> None:
    User.objects.filter(pk=user.pk).update(**preferences)
