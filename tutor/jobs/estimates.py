"""How long a piece of background work has to go, in words."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

_MOST_MINUTES = 90


def time_left(seconds: float | None) -> str:
    """None stands for a pace that is not known yet."""
    if seconds is None:
        return _("working out the time left")
    minutes, hours = round(seconds / 60), round(seconds / 3600)
    if minutes > _MOST_MINUTES:
        return ngettext("about %s hour left", "about %s hours left", hours) % hours
    if minutes:
        return ngettext("about %s minute left", "about %s minutes left", minutes) % minutes
    return _("under a minute left")
