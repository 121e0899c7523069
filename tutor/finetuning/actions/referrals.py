"""Asking the stronger model. Its runs are unscored, and its mistakes are no failures of the solving model."""

from collections.abc import Iterable
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from notebooks_app.models import Question
from notebooks_app.refusal import Refusal
from progressive.backends.base import ModelInfo
from progressive.loop import State
from tutor.accounts.models import User
from tutor.finetuning.models import Referral
from tutor.finetuning.selectors.failures import Entry, Standing
from tutor.finetuning.selectors.referrals import TASK, has_stronger_model
from tutor.jobs import actions as jobs
from tutor.jobs.models import Job
from tutor.pages import live
from tutor.workspace import topics
from tutor.workspace.actions import runs
from tutor.workspace.models import Run


@transaction.atomic
def refer(user: User, entries: Iterable[Entry]) -> int:
    """Ask once for each question among these that needs correcting. Returns how many that is."""
    if not has_stronger_model():
        raise Refusal(_("No stronger model is set. An administrator can choose one under Settings, Models."))
    questions = {entry.repeats: entry.question_id for entry in entries if entry.standing is Standing.OPEN}
    if not questions:
        raise Refusal(_("Nothing here needs correcting."))
    Referral.objects.filter(question__in=questions.values()).exclude(reason="").delete()
    wanted = (Referral(question_id=pk, asked_by=user) for pk in questions.values())
    Referral.objects.bulk_create(wanted, ignore_conflicts=True)
    resume(user)
    return len(questions)


@transaction.atomic
def resume(user: User) -> None:
    Referral.objects.filter(asked_by=user).update(reason="")
    jobs.enqueue(TASK, user.pk, Job.Priority.BATCH)
    _announce(user.pk)


@transaction.atomic
def pause(user_id: int, reason: str) -> None:
    Referral.objects.filter(asked_by=user_id).update(reason=reason)
    _announce(user_id)


@transaction.atomic
def cancel(user: User) -> None:
    """What it has solved is kept."""
    jobs.cancel(TASK, user.pk)
    Referral.objects.filter(asked_by=user).delete()
    _announce(user.pk)


@transaction.atomic
def record_answer(referral: Referral, state: State, model: ModelInfo) -> None:
    """Store the run, unless the question has been edited meanwhile: then it is asked again."""
    asked: Question = referral.question
    question = runs.locked(asked)
    if question.version == asked.version:
        # With no rejection left to spend, the solving model is never called to go on with this run.
        ended = replace(state, rules=replace(state.rules, max_h=min(state.rejections, state.rules.max_h)))
        origin = {"origin": Run.Origin.STRONGER, "model": model.name, "engine": model.engine}
        runs.create_run(referral.asked_by, question, ended, **origin)
        drop(referral)


def drop(referral: Referral) -> None:
    Referral.objects.filter(pk=referral.pk).delete()
    _announce(referral.asked_by_id)


def _announce(user_id: int) -> None:
    live.announce(live.audience(user_id), topics.QUESTIONS)
