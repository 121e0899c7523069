"""What the test of an adapter found, in a teacher's words."""

from django.utils.translation import gettext as _

from progressive.training.comparing import FEWEST_HELD_OUT, Finding
from tutor.finetuning.models import Training


def headline(finding: Finding) -> str:
    return {
        Finding.BETTER: _("Better"),
        Finding.MIXED: _("Mixed"),
        Finding.SAME: _("No better"),
        Finding.UNTESTED: _("Too few questions to tell"),
        Finding.WORSE: _("Worse"),
    }[finding]


def explanation(training: Training) -> str:
    words = {
        Finding.BETTER: _("It gets more held-out questions right, and as many of those already solved."),
        Finding.MIXED: _(
            "It gets more held-out questions right at the first try, but it gets fewer of those already "
            "solved right, or it has a lower ProG."
        ),
        Finding.SAME: _("It gets no more held-out questions right. More examples may help."),
        Finding.UNTESTED: _(
            "A test needs at least %s held-out questions with a key or an approved answer. About one "
            "question in five is held out."
        )
        % FEWEST_HELD_OUT,
        Finding.WORSE: _(
            "It gets fewer questions right. Check the corrections, or add more, and train again."
        ),
    }[Finding(training.finding)]
    if training.rival:
        words += (
            " "
            + _("It was measured against the plain model and against the earlier adapter, %s.")
            % training.rival
        )
    return words


def side_name(training: Training, adapter: str) -> str:
    if adapter == training.name:
        return _("With this adapter")
    return _("With the earlier adapter") if adapter else _("With no adapter")
