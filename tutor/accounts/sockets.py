"""Closes a socket when its session or its user no longer stands, whichever action ended them."""

from typing import Any

from django.contrib.sessions.models import Session

from tutor.accounts.models import User
from tutor.pages import live

_GRANTS_ACCESS = {"password", "is_active", "is_administrator", "is_student"}


def on_session_deleted(instance: Session, **details: Any) -> None:
    live.disconnect(live.session(instance.session_key), signed_out=True)


def on_user_saved(
    instance: User, created: bool, update_fields: frozenset[str] | None, **details: Any
) -> None:
    if not created and (update_fields is None or update_fields & _GRANTS_ACCESS):
        live.disconnect(live.audience(instance.pk), signed_out=True)


def on_user_deleted(instance: User, **details: Any) -> None:
    live.disconnect(live.audience(instance.pk), signed_out=True)
