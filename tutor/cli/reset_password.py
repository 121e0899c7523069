import typer

from tutor.cli.site import open_site


def reset_password(username: str) -> None:
    """Print a link with which a user sets a new password."""
    open_site()

    from django.conf import settings

    from tutor.accounts.actions import password_reset_path
    from tutor.accounts.models import User

    try:
        user = User.objects.get_by_natural_key(username)
    except User.DoesNotExist:
        known = ", ".join(User.objects.filter(is_administrator=True).values_list("username", flat=True))
        raise typer.TyperException(
            f"There is no user {username}. Administrators: {known or 'none yet'}."
        ) from None
    advice = "" if settings.PUBLIC_URL else " Change its start if you use another --host or --port."
    print(f"While ProgTutor is running, open this link.{advice}")
    print(f"  {settings.PUBLIC_URL or 'http://127.0.0.1:8000'}{password_reset_path(user)}")
