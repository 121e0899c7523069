"""The figures of token use, for administrators."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import Q, QuerySet, Sum
from django.utils.translation import gettext as _

from tutor.accounts.models import User
from tutor.accounts.selectors import require_administrator, teachers
from tutor.usage.caps import TOKENS, school_caps
from tutor.usage.models import Activity, TeacherCap, TokenUse

DAYS = 30


@dataclass(frozen=True)
class Line:
    """Tokens today, and in the last `DAYS` days as `read` and `written`."""

    label: str
    today: int = 0
    read: int = 0
    written: int = 0
    cap: int | None = None

    @property
    def at_cap(self) -> bool:
        return self.cap is not None and self.today >= self.cap


@dataclass(frozen=True)
class Report:
    school: Line
    teachers: list[Line]
    activities: list[Line]
    models: list[Line]
    days: list[tuple[date, int]]
    has_estimates: bool


def teacher_caps(user: User) -> dict[int, int]:
    require_administrator(user)
    return dict(TeacherCap.objects.values_list("teacher", "tokens"))


def token_report(user: User) -> Report:
    special, caps = teacher_caps(user), school_caps()
    today = caps.today
    recent = TokenUse.objects.filter(day__gt=today - timedelta(days=DAYS))
    by_teacher = _totals(recent, "teacher", today)
    people = [
        Line(each.name, *by_teacher.get(each.pk, (0, 0, 0)), cap=special.get(each.pk, caps.each_teacher))
        for each in teachers(user)
        if each.is_active or each.pk in by_teacher
    ]
    if None in by_teacher:
        people.append(Line(_("Commands and tests"), *by_teacher[None]))
    used_today, read, written = (sum(sums[n] for sums in by_teacher.values()) for n in range(3))
    return Report(
        school=Line(_("The whole school"), used_today, read, written, caps.school),
        teachers=sorted(people, key=lambda line: -line.today),
        activities=[
            Line(str(Activity(name).label), *sums)
            for name, sums in _totals(recent, "activity", today).items()
        ],
        models=[Line(name, *sums) for name, sums in _totals(recent, "model", today).items()],
        days=list(recent.values_list("day").annotate(tokens=Sum(TOKENS)).order_by("-day")),
        has_estimates=recent.filter(estimated_calls__gt=0).exists(),
    )


def _totals(use: QuerySet[TokenUse], field: str, day: date) -> dict[Any, tuple[int, int, int]]:
    rows = use.values(field).annotate(
        today=Sum(TOKENS, filter=Q(day=day), default=0),
        read=Sum("prompt_tokens"),
        written=Sum("reply_tokens"),
    )
    found = rows.order_by("-read").values_list(field, "today", "read", "written")
    return {key: (today, read, written) for key, today, read, written in found}
