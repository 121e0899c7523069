import hashlib

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from tutor.accounts.models import Invitation, User


class SignedInRequest(HttpRequest):
    """The type of a request that has passed `SignInRequired`."""

    user: User


def require_administrator(user: User) -> None:
    if not user.is_administrator:
        raise PermissionDenied


def has_administrator() -> bool:
    return User.objects.filter(is_administrator=True).exists()


def user_called(username: str) -> User | None:
    return User.objects.filter(username__iexact=username).first()


def teachers(user: User) -> QuerySet[User]:
    require_administrator(user)
    return User.objects.filter(is_student=False)


def open_invitations(user: User) -> QuerySet[Invitation]:
    require_administrator(user)
    return Invitation.objects.filter(expires__gt=timezone.now())


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def invitation_for(token: str) -> Invitation | None:
    return Invitation.objects.filter(token_hash=hash_token(token), expires__gt=timezone.now()).first()
