"""Whether a model may be called on someone's account today."""

from django.db.models import F, Q, Sum
from django.utils.translation import gettext as _

from tutor.usage.models import SchoolCaps, TeacherCap, TokenUse

TOKENS = F("prompt_tokens") + F("reply_tokens")


def school_caps() -> SchoolCaps:
    return SchoolCaps.objects.first() or SchoolCaps()


def cap_reached(teacher_id: int | None) -> str:
    """Why not, in words for a teacher. Empty while both their cap and the school's have room."""
    caps, own = school_caps(), None
    if teacher_id is not None:
        special = TeacherCap.objects.filter(teacher=teacher_id).first()
        own = special.tokens if special else caps.each_teacher
    if caps.school is None and own is None:
        return ""
    used = TokenUse.objects.filter(day=caps.today).aggregate(
        school=Sum(TOKENS, default=0), own=Sum(TOKENS, filter=Q(teacher=teacher_id), default=0)
    )
    if caps.school is not None and used["school"] >= caps.school:
        reached = _("The school has reached its daily cap of %s tokens.") % f"{caps.school:,}"
    elif own is not None and used["own"] >= own:
        reached = _("You and your classes have reached your daily cap of %s tokens.") % f"{own:,}"
    else:
        return ""
    advice = _("Go on after midnight (%s), or ask an administrator to raise it under Settings, Usage.")
    return f"{reached} {advice % caps.time_zone.replace('_', ' ')}"
