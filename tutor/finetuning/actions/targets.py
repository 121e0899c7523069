from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from notebooks_app.actions.solutions import take_back
from notebooks_app.refusal import Refusal
from tutor.accounts.models import User
from tutor.finetuning.models import Failure
from tutor.finetuning.selectors.failures import entries, questions
from tutor.workspace import topics
from tutor.workspace.actions.runs import locked


@transaction.atomic
def withdraw_target(user: User, failure: Failure, digest: str) -> None:
    """That program stops counting for the question, by approval and by the key alike, until approved anew."""
    question = locked(failure.round.run.question)
    targets = [t for entry in entries(user, Q(pk=failure.pk)) for t in entry.targets if t.digest == digest]
    if not targets:
        raise Refusal(_("This is no longer the correction. The page now shows where the failure stands."))
    for approved in questions(user).filter(pk__in=[each.question_id for each in targets if each.approved]):
        take_back(approved, targets[0].program)
    failure.refresh_from_db(fields=["withdrawn"])
    failure.withdrawn = list(dict.fromkeys([*failure.withdrawn, targets[0].program]))
    failure.save(update_fields=["withdrawn"])
    topics.announce_question(question)
