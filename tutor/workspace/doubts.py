"""How much a run needs a teacher's eye, and which of its rounds they should see."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from progressive.loop import Judge, Round, State, Status
from progressive.program.execution import FindingKind
from progressive.ranking.candidates import Agreement


class Doubt(models.IntegerChoices):
    """The review queue puts the highest first. The numbers are stored."""

    WORKING = 0, _("Not finished")
    BY_HAND = 10, _("To write by hand")
    NONE = 20, _("Agrees with the key")
    SURE = 25, _("Two methods agree")
    NO_KEY = 30, _("No key to check it")
    RETRIED = 40, _("Agrees after another try")
    UNSEEN_IMAGE = 45, _("The model cannot see its image")
    LOW_AGREEMENT = 50, _("Look closely: methods disagree")
    AGAIN = 55, _("To approve again")
    WARNING = 60, _("Has a warning")
    OLD_KEY = 63, _("Changed: check the key")
    TURNED_DOWN = 64, _("A teacher turned it down")
    OLD_NUMBERS = 66, _("Uses the old numbers")
    FAILED = 70, _("No answer")
    UNDECIDED = 80, _("The key cannot decide")
    DISAGREES = 90, _("Disagrees with the key")

    @property
    def must_be_opened(self) -> bool:
        """Whether it is approved only by a teacher who has it before them, and never in a ticked lot."""
        return Doubt.AGAIN <= self <= Doubt.OLD_NUMBERS


def doubt_of(state: State, *, has_figures: bool) -> Doubt:
    round = round_to_review(state)
    if round is None:
        return Doubt.WORKING
    if round.execution and any(each.kind is FindingKind.OLD_NUMBERS for each in round.execution.findings):
        return Doubt.OLD_NUMBERS
    if state.status is Status.FAILED:
        return Doubt.DISAGREES if rejected_by_key(round) else Doubt.FAILED
    if state.reason:
        return Doubt.UNDECIDED
    findings = round.execution.findings if round.execution else ()
    if any(finding.is_about_program for finding in findings):
        return Doubt.WARNING
    agreement, has_key = round.agreement, state.rules.judge is Judge.KEY
    is_unsure = bool(findings or (agreement and not round.is_sure))
    if (agreement and is_low(agreement)) or (is_unsure and not has_key):
        return Doubt.LOW_AGREEMENT
    if not has_key:
        return Doubt.UNSEEN_IMAGE if has_figures else Doubt.SURE if agreement else Doubt.NO_KEY
    # A model that is told "wrong" until it meets the key can get there by luck.
    return Doubt.RETRIED if any(map(rejected_by_key, state.rounds)) else Doubt.NONE


def round_to_review(state: State) -> Round | None:
    """Of a failed run, its first sound answer since the teacher last spoke: the later ones are guesses."""
    if state.status in {Status.UNJUDGED, Status.SOLVED}:
        return state.standing
    if state.status is not Status.FAILED:
        return None
    spoke = max((r.number for r in state.rounds if r.rejected and not rejected_by_key(r)), default=0)
    answered = [round for round in state.rounds[spoke:] if round.ran]
    return next((round for round in answered if not round.faulty), None) or [state.rounds[-1], *answered][-1]


def is_low(agreement: Agreement) -> bool:
    return agreement.share <= 0.5


def rejected_by_key(round: Round) -> bool:
    return round.judgment is not None and round.rejected and round.judgment.judge is Judge.KEY
