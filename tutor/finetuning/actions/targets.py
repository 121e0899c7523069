from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from tutor.accounts.models import User
from tutor.finetuning.models import Failure
from tutor.finetuning.selectors.failures import entries, questions
from tutor.workspace import topics
from tutor.workspace.actions import runs, withdrawals


@transaction.atomic
def withdraw_target(user: User, failure: Failure, digest: str) -> None:
    """That program stops counting for the question and its copies, until a teacher approves it anew."""
    question = runs.locked(failure.round.run.question)
    targets = [t for entry in entries(user, Q(pk=failure.pk)) for t in entry.targets if t.digest == digest]
    if not targets:
        raise Refusal(_("This is no longer the correction. The page now shows where the failure stands."))
    program = targets[0].program
    for approved in questions(user).filter(pk__in=[each.question_id for each in targets if each.approved]):
        runs.take_back(approved, program)
    for copy in withdrawals.revoke(question, program, user):
        runs.hold(copy, program)
    withdrawals.turn_down(question, program)
    # This list is what an archive takes to another installation.
    failure.refresh_from_db(fields=["withdrawn"])
    failure.withdrawn = list(dict.fromkeys([*failure.withdrawn, program]))
    failure.save(update_fields=["withdrawn"])
    topics.announce_question(question)
