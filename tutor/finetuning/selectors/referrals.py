from dataclasses import dataclass

from tutor.accounts.models import User
from tutor.finetuning.models import Referral
from tutor.jobs.models import Job
from tutor.jobs.selectors import jobs_by_subject
from tutor.language_models.models import Purpose, Source
from tutor.language_models.selectors import choice_for

TASK = "stronger-model"


@dataclass(frozen=True)
class Waiting:
    """The questions that one teacher has put to the stronger model. `reason` says why it has paused."""

    question_ids: list[int]
    reason: str
    job: Job | None


def has_stronger_model() -> bool:
    return choice_for(Purpose.STRONGER).source != Source.SAME


def waiting(user: User) -> Waiting | None:
    rows = list(Referral.objects.filter(asked_by=user).values_list("question", "reason"))
    job = jobs_by_subject(TASK, [user.pk]).get(user.pk)
    return Waiting([question for question, _reason in rows], rows[0][1], job) if rows else None
