from django.db.models import Q
from django.utils.translation import gettext as _

from notebooks_app.parts import problem_of
from progressive import solver
from progressive.backends.base import Listener, ModelUnavailable
from progressive.loop import Rules, State, Status
from tutor.finetuning.actions import referrals
from tutor.finetuning.models import Referral
from tutor.finetuning.selectors.failures import Standing, entries
from tutor.finetuning.selectors.referrals import has_stronger_model
from tutor.jobs.registry import Commit
from tutor.language_models import backends
from tutor.language_models.models import Purpose
from tutor.language_models.selectors import config_for
from tutor.pages import live
from tutor.usage.meter import Charge
from tutor.usage.models import Activity
from tutor.workspace.actions.runs import judge_of


class AskStrongerModel:
    """The subject is a teacher. A step solves one of their questions, so one worker does all."""

    def step(self, subject_id: int, listener: Listener) -> Commit:
        waiting = Referral.objects.filter(asked_by=subject_id)
        referral = waiting.select_related("asked_by", "question__notebook").first()
        if referral is None:
            return waiting.exists
        user, question = referral.asked_by, referral.question
        # It may have been corrected, dismissed, deleted or unshared while it waited.
        if Standing.OPEN not in {entry.standing for entry in entries(user, Q(round__run__question=question))}:

            def skip() -> bool:
                referrals.drop(referral)
                return waiting.exists()

            return skip
        if not has_stronger_model():
            raise ModelUnavailable(_("No stronger model is set any more."))
        charge = Charge(user.pk, Activity.SOLVING)
        backend, model = backends.prepare(config_for(Purpose.STRONGER), listener, charge)
        start = State(Rules(user.max_r, user.max_h, judge=judge_of(question)))
        state = solver.drive(start, problem_of(question), backend, listener)
        if state.status is Status.PAUSED:
            raise ModelUnavailable(state.reason)

        def commit() -> bool:
            referrals.record_answer(referral, state, model)
            return waiting.exists()

        return commit

    def give_up(self, subject_id: int, reason: str) -> None:
        referrals.pause(subject_id, reason)

    def audience(self, subject_id: int) -> str:
        return live.audience(subject_id)
