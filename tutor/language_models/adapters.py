"""Putting adapters into use and out of it. Each process finds the change at its next model call."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from tutor.jobs import actions as jobs
from tutor.jobs.models import Job
from tutor.language_models import actions, selectors
from tutor.language_models.models import Adapter, Purpose
from tutor.pages import live

LOAD_TASK = "adapter-load"
TOPIC = "training"


def obstacle(adapter: Adapter) -> str:
    """Why it cannot be activated, if so."""
    if adapter.model != selectors.local_name(selectors.plain_config(Purpose.SOLVING)):
        return (
            _("This adapter fits only %s on this computer. Make that the solving model first.")
            % adapter.model
        )
    return ""


@transaction.atomic
def activate(adapter: Adapter) -> None:
    if reason := obstacle(adapter):
        raise Refusal(reason)
    Adapter.objects.filter(pk=adapter.pk).update(activated=timezone.now(), problem="")
    _follow_change()


@transaction.atomic
def roll_back(adapter: Adapter, problem: str = "") -> None:
    """Go back to the adapter that was in use before this one, or else to the plain model."""
    if selectors.activated_adapters()[:1] != [adapter]:
        raise Refusal(_("This adapter is not in use, so there is nothing to roll back."))
    Adapter.objects.filter(pk=adapter.pk).update(activated=None, problem=problem)
    if not problem:  # With one, it is this job that is giving up.
        jobs.cancel(LOAD_TASK, adapter.pk)
    _follow_change()


def announce() -> None:
    live.announce(live.ADMINISTRATORS, TOPIC)


def _follow_change() -> None:
    for adapter in selectors.activated_adapters()[:1]:
        jobs.enqueue(LOAD_TASK, adapter.pk, Job.Priority.BATCH)
    live.announce(live.TEACHERS, actions.TOPIC)
    announce()
