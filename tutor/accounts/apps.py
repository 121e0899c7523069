from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.db.models.signals import post_delete, post_save
from django.http import HttpRequest


class AccountsConfig(AppConfig):
    name = "tutor.accounts"

    def ready(self) -> None:
        from django.contrib.sessions.models import Session

        from tutor.accounts import sockets
        from tutor.accounts.models import User

        post_delete.connect(sockets.on_session_deleted, sender=Session)
        post_save.connect(sockets.on_user_saved, sender=User)
        post_delete.connect(sockets.on_user_deleted, sender=User)
        user_logged_in.connect(_clear_expired_sessions)
        user_logged_in.connect(_end_with_the_browser)


def _clear_expired_sessions(request: HttpRequest, **details: Any) -> None:
    """So that no one has to schedule `clearsessions`."""
    request.session.clear_expired()


def _end_with_the_browser(request: HttpRequest, user: Any, **details: Any) -> None:
    """Students share computers, and many close the window without signing out."""
    if user.is_student:
        request.session.set_expiry(0)
