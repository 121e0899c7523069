"""How a question or a run stands, and what went wrong in a round, in a teacher's words."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from notebooks_app.solutions.selectors import SolutionState
from progressive.failures import REJECTED, REVISED
from progressive.loop import Status
from progressive.program.execution import ErrorKind, FindingKind


class Standing(models.TextChoices):
    NEW = "new", _("Not tried")
    WORKING = "working", _("Working")
    WAITING = "waiting", _("Waiting for you")
    SOLVED = "solved", _("Solved")
    APPROVED = "approved", _("Approved")
    PUBLISHED = "published", _("Published")
    OUTDATED = "outdated", _("Approve again")
    FAILED = "failed", _("Failed")
    PAUSED = "paused", _("Paused")
    STOPPED = "stopped", _("Stopped")


STANDINGS: dict[str, Standing] = {
    "": Standing.NEW,
    Status.GENERATING: Standing.WORKING,
    Status.EXECUTING: Standing.WORKING,
    Status.MARKING: Standing.WORKING,
    Status.READY: Standing.WAITING,
    Status.UNJUDGED: Standing.WAITING,
    Status.SOLVED: Standing.SOLVED,
    Status.FAILED: Standing.FAILED,
    Status.PAUSED: Standing.PAUSED,
    Status.STOPPED: Standing.STOPPED,
    SolutionState.DRAFT: Standing.APPROVED,
    SolutionState.PUBLISHED: Standing.PUBLISHED,
    SolutionState.OUTDATED: Standing.OUTDATED,
    SolutionState.HELD: Standing.OUTDATED,
}

FAULTS = {
    ErrorKind.SYNTAX: _("The program could not be read"),
    ErrorKind.RUNTIME: _("The program hit an error"),
    ErrorKind.NO_ANSWER: _("The program gave no answer"),
    ErrorKind.TIME: _("The program took too long"),
    ErrorKind.MEMORY: _("The program used too much memory"),
    ErrorKind.OUTPUT: _("The program printed too much"),
    ErrorKind.TOO_LONG: _("The program was too long"),
    ErrorKind.NO_PROGRAM: _("The model wrote no program"),
    ErrorKind.CUT_OFF: _("The model's reply was cut off"),
    FindingKind.MISCOPIED_NUMBER: _("A number was copied wrongly"),
    FindingKind.CARET_AS_POWER: _("A power was written wrongly"),
    FindingKind.FAILED_CHECK: _("The answer failed one of your checks"),
    FindingKind.IGNORES_TABLE: _("The result did not depend on the table"),
    REVISED: _("The model revised its program"),
    REJECTED: _("The answer was rejected"),
}
FORMULA_FAULTS = {
    ErrorKind.SYNTAX: _("The formula could not be read"),
    ErrorKind.RUNTIME: _("The formula gave an error"),
    ErrorKind.NO_ANSWER: _("The formula gave no result"),
    ErrorKind.TIME: _("The formula took too long"),
    ErrorKind.MEMORY: _("The formula used too much memory"),
    ErrorKind.TOO_LONG: _("The formula was too long"),
    REVISED: _("The model revised its formula"),
    REJECTED: _("The formula was rejected"),
}
