"""The links in the top bar."""

from dataclasses import dataclass

from django.http import HttpRequest
from django.utils.translation import gettext as _

# A teacher's page stands under the link of the app that holds its view.
_SECTIONS = {
    "accounts": "settings",
    "classroom": "classes",
    "finetuning": "failures",
    "language_models": "settings",
    "scores": "scores",
    "usage": "settings",
}


@dataclass(frozen=True)
class Link:
    route: str
    label: str
    current: bool


def navigation(request: HttpRequest) -> dict[str, list[Link]]:
    user, match = getattr(request, "user", None), request.resolver_match
    if user is None or not user.is_authenticated:
        return {}
    if user.is_student:
        labels = {"study": _("My work"), "change-password": _("Account")}
        current = match.url_name if match and match.url_name in labels else "study"
    else:
        labels = {
            "workspace": _("Workspace"),
            "classes": _("Classes"),
            "scores": _("Scores"),
            "failures": _("Failures"),
            "settings": _("Settings"),
        }
        app = match.func.__module__.split(".")[1] if match else ""
        current = _SECTIONS.get(app, "workspace")
    return {"navigation": [Link(route, label, route == current) for route, label in labels.items()]}
