from collections.abc import Mapping

from django.db import transaction
from django.db.models import F

from tutor.accounts.models import User
from tutor.accounts.selectors import require_administrator
from tutor.usage.caps import school_caps
from tutor.usage.models import Activity, SchoolCaps, TeacherCap, TokenUse


def record_use(teacher_id: int | None, activity: Activity, model: str, **amounts: int) -> None:
    """`amounts` are added to the fields of `TokenUse` that they name."""
    which = {"day": school_caps().today, "teacher_id": teacher_id, "activity": activity, "model": model}
    row = TokenUse.objects.filter(**which).values("pk")[:1]
    sums = {name: F(name) + amount for name, amount in amounts.items()}
    if not TokenUse.objects.filter(pk__in=row).update(**sums):
        TokenUse.objects.create(**which, **amounts)


@transaction.atomic
def set_caps(administrator: User, caps: SchoolCaps, teachers: Mapping[int, int | None]) -> None:
    require_administrator(administrator)
    SchoolCaps.objects.update_or_create(
        pk=caps.pk,
        defaults={"school": caps.school, "each_teacher": caps.each_teacher, "time_zone": caps.time_zone},
    )
    for teacher_id, tokens in teachers.items():
        if tokens is None:
            TeacherCap.objects.filter(teacher=teacher_id).delete()
        else:
            TeacherCap.objects.update_or_create(teacher_id=teacher_id, defaults={"tokens": tokens})
