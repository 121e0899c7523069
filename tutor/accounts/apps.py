from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save


class AccountsConfig(AppConfig):
    name = "tutor.accounts"

    def ready(self) -> None:
        from django.contrib.sessions.models import Session

        from tutor.accounts import sockets
        from tutor.accounts.models import User

        post_delete.connect(sockets.on_session_deleted, sender=Session)
        post_save.connect(sockets.on_user_saved, sender=User)
        post_delete.connect(sockets.on_user_deleted, sender=User)
