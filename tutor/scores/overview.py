"""The charts of the scores page, for runs that were all judged alike."""

from collections.abc import Callable, Iterable
from functools import cached_property

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from notebooks_app.models import Notebook
from progressive.evaluation.report import Report, wilson_interval
from tutor.pages.templatetags.pages import score
from tutor.scores import labels, sheets
from tutor.scores.charts import Chart, bar_chart, line_chart
from tutor.scores.models import RunScore
from tutor.scores.periods import periods_of
from tutor.scores.sheets import Line, Number, Sheet
from tutor.scores.tallies import Tally, regrouped, tallies

PROG, VPROG = "ProG", "vProG"
Groups = list[tuple[str, Tally]]


class Overview:
    """Each chart reads only what it needs, and holds the `most` groups that have the most runs."""

    def __init__(self, scores: QuerySet[RunScore], most: int | None = None) -> None:
        self._scores, self._most = scores, most

    @cached_property
    def _by_method(self) -> dict[tuple[str, str], Tally]:
        found = tallies(self._scores, "model", "setup", costs=True).items()
        return {
            (model or _("Unknown model"), labels.setup_name(setup)): each for (model, setup), each in found
        }

    @cached_property
    def whole(self) -> Tally:
        return Tally.of(self._by_method.values())

    @property
    def headline(self) -> dict[str, Number]:
        report = self.whole.report
        return {
            "first": after_round(report, 1),
            "last": sheets.accuracy(self.whole),
            "prog": sheets.prog(self.whole),
            "vprog": sheets.vprog(self.whole),
        }

    def models(self) -> Chart:
        groups = regrouped((model, tally) for (model, _setup), tally in self._by_method.items())
        return self._breakdown("models", _("By model"), _("Model"), groups.items())

    def setups(self) -> Chart:
        groups = regrouped((setup, tally) for (_model, setup), tally in self._by_method.items())
        help = _("They may have met different questions. Compare gives each the same ones.")
        return self._breakdown("setups", _("By set-up"), _("Set-up"), groups.items(), help)

    def notebooks(self) -> Chart:
        found = tallies(self._scores, "question__notebook")
        notebooks = Notebook.objects.in_bulk([pk for (pk,) in found])
        groups = [(notebooks[pk].name, tally) for (pk,), tally in found.items()]
        return self._breakdown("notebooks", _("By notebook"), _("Notebook"), groups)

    def topics(self) -> Chart:
        found = tallies(self._scores, "question__tags__name")
        groups = [(tag or _("No topic"), tally) for (tag,), tally in found.items()]
        help = _("A question's topics are its tags. One with several counts under each.")
        return self._breakdown("topics", _("By topic"), _("Topic"), groups, help)

    def history(self) -> Chart:
        days = {day: tally for (day,), tally in tallies(self._scores, "day").items()}
        title, help = _("Over time"), _("By the date on which each run began.")
        if not days:
            return Chart("history", title, help, Sheet(_("Day"), []))
        periods = periods_of(days)
        groups = regrouped((periods.start_of(day), tally) for day, tally in days.items())
        lines = [Line(start.isoformat(), _scores_of(groups.get(start))) for start in periods.starts]
        return line_chart("history", title, help, Sheet(periods.heading, lines), [PROG, VPROG], periods.ticks)

    def rounds(self) -> Chart:
        return rounds_chart({_("Right"): self.whole.report} if self.whole.count else {})

    def failures(self) -> Chart:
        kinds = self.whole.report.failures if self.whole.count else {}
        total, share = sum(kinds.values()), _("Share of the failures")
        lines = [
            Line(
                labels.failure_name(kind),
                {
                    _("Rounds"): Number(count),
                    share: Number(count / total, labels.percent, wilson_interval(count, total)),
                },
            )
            for kind, count in kinds.items()
        ]
        notes = [ngettext("%s round", "%s rounds", count) % labels.whole(count) for count in kinds.values()]
        help = _("Every round that went wrong, even if a later one put it right.")
        sheet = Sheet(_("Kind of failure"), lines)
        return bar_chart("failures", _("Kinds of failure"), help, sheet, [share], notes=notes)

    def time(self) -> Chart:
        groups, more = self._methods()
        return time_chart(_("Model and set-up"), groups, _("The model's time for one run, on average."), more)

    def tokens(self) -> Chart:
        return tokens_chart(_("Model and set-up"), *self._methods())

    def _methods(self) -> tuple[Groups, int]:
        return self._largest((" · ".join(names), tally) for names, tally in self._by_method.items())

    def _breakdown(
        self, name: str, title: str, heading: str, groups: Iterable[tuple[str, Tally]], help: str = ""
    ) -> Chart:
        shown, more = self._largest(groups)
        sheet = Sheet(heading, [Line(label, _scores_of(tally)) for label, tally in shown])
        notes = [
            ngettext("%s run", "%s runs", each.count) % labels.whole(each.count) for _label, each in shown
        ]
        return bar_chart(name, title, help, sheet, [PROG, VPROG], notes=notes, more=more)

    def _largest(self, groups: Iterable[tuple[str, Tally]]) -> tuple[Groups, int]:
        """With the number of the others."""
        ordered = sorted(groups, key=lambda group: (-group[1].count, group[0]))
        shown = ordered[: self._most]
        return shown, len(ordered) - len(shown)


CHARTS: dict[str, Callable[[Overview], Chart]] = {
    chart.__name__: chart
    for chart in (
        *(Overview.history, Overview.rounds, Overview.models, Overview.setups, Overview.notebooks),
        *(Overview.topics, Overview.failures, Overview.time, Overview.tokens),
    )
}


def after_round(report: Report, number: int) -> Number:
    share = report.by_round[:number][-1] if report.by_round else 0.0
    interval = wilson_interval(round(share * report.total), report.total)
    return Number(share if report.total else None, labels.percent, interval)


def rounds_chart(reports: dict[str, Report]) -> Chart:
    count = max((len(report.by_round) for report in reports.values()), default=0)
    lines = [
        Line(str(number), {name: after_round(report, number) for name, report in reports.items()})
        for number in range(1, count + 1)
    ]
    help = _("The share that was right after round 1, 2 and so on. A round is one try by the model.")
    return line_chart("rounds", _("Round by round"), help, Sheet(_("After round"), lines), list(reports))


def time_chart(heading: str, groups: Groups, help: str, more: int = 0) -> Chart:
    each = _("Seconds each")
    lines = [
        Line(name, {each: sheets.seconds(tally), _("Seconds in all"): Number(tally.seconds, labels.duration)})
        for name, tally in groups
    ]
    return bar_chart("time", _("Time"), help, Sheet(heading, lines), [each], full=None, more=more)


def tokens_chart(heading: str, groups: Groups, more: int = 0) -> Chart:
    def in_all(tally: Tally) -> Number:
        return Number(tally.read + tally.written if tally.metered else None)

    lines = [Line(name, sheets.tokens(tally) | {_("Tokens in all"): in_all(tally)}) for name, tally in groups]
    help = _("For one question, on average. A token is a piece of a word, and paid services charge for each.")
    sheet = Sheet(heading, lines)
    return bar_chart("tokens", _("Tokens"), help, sheet, sheet.columns[:2], full=None, more=more)


def _scores_of(tally: Tally | None) -> dict[str, Number]:
    nothing = Number(None, score)
    return {
        _("Runs"): Number(tally.count if tally else 0),
        _("Right in round 1"): after_round(tally.report, 1) if tally else nothing,
        _("Right in the end"): sheets.accuracy(tally) if tally else nothing,
        PROG: sheets.prog(tally) if tally else nothing,
        VPROG: sheets.vprog(tally) if tally else nothing,
    }
