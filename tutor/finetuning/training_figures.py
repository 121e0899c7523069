"""A training's loss curve, and its test as a table."""

import math
from statistics import fmean

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from progressive.training.comparing import Showing
from tutor.finetuning.findings import side_name
from tutor.finetuning.models import Training
from tutor.finetuning.selectors.trainings import sides
from tutor.pages.templatetags.pages import score
from tutor.scores import labels
from tutor.scores.charts import Chart, line_chart
from tutor.scores.sheets import Line, Number, Sheet

_MOST_POINTS = 30


def loss_curve(training: Training) -> Chart | None:
    """A long training's steps are averaged in groups. Those still to come keep their place on the axis."""
    if not training.losses:
        return None
    size, column = math.ceil(training.steps / _MOST_POINTS), _("Loss")
    groups = {
        min(start + size, training.steps): training.losses[start : start + size]
        for start in range(0, training.steps, size)
    }
    top = _round_top(max(fmean(group) for group in groups.values() if group) or 1.0)

    def show(share: float) -> str:
        return number_format(f"{share * top:.2f}" if top >= 0.5 else f"{share * top:.3f}")

    lines = [
        Line(str(step), {column: Number(fmean(group) / top if group else None, show)})
        for step, group in groups.items()
    ]
    return line_chart("loss", _("Loss at each step"), "", Sheet(_("Step"), lines), [column])


def side_by_side(training: Training) -> Sheet:
    """A line for each model. It has no figures where there was no question to test on."""
    lines = [
        Line(
            side_name(training, name),
            _numbers(side.held_out, _("Held-out questions (%s): accuracy"), _("Held-out questions: ProG"))
            | _numbers(side.solved, _("Already solved (%s): accuracy"), _("Already solved: ProG")),
        )
        for name, side in sides(training).items()
    ]
    return Sheet("", lines)


def _round_top(highest: float) -> float:
    """The axis is marked in quarters, which should be round numbers."""
    unit = 10.0 ** math.floor(math.log10(highest / 4))
    return 4 * unit * math.ceil(highest / 4 / unit)


def _numbers(showing: Showing, accuracy: str, prog: str) -> dict[str, Number]:
    if not showing.outcomes:
        return {}
    report = showing.report
    return {
        accuracy % report.total: Number(report.accuracy, labels.percent, report.interval),
        prog: Number(report.mean_prog, score, report.prog_interval),
    }
