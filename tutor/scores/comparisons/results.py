"""A comparison's figures, over the questions that every set-up has answered."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from notebooks_app.formats.tables import Cell
from progressive.evaluation.outcome import Judging
from progressive.evaluation.report import Difference, difference
from tutor.scores import labels, overview, sheets
from tutor.scores.charts import Chart, bar_chart
from tutor.scores.comparisons import selectors
from tutor.scores.models import Comparison, Pattern, Trial
from tutor.scores.sheets import Line, Number, Sheet
from tutor.scores.tallies import Tally, tallies

# The interval is too bold on very few questions: even five tosses of a coin agree one time in sixteen.
_FEWEST_TO_TELL = 6


@dataclass(frozen=True)
class Column:
    """One set-up. `against` compares it with the baseline."""

    name: str
    tally: Tally
    against: Difference | None

    @property
    def gain(self) -> Number:
        change = self.against
        return Number(change.accuracy if change else None, labels.points, change.interval if change else None)

    @property
    def verdict(self) -> str:
        """`better`, `worse`, or `unclear` where the difference could be luck."""
        if self.against is None or self.against.gained + self.against.lost < _FEWEST_TO_TELL:
            return "unclear"
        low, high = self.against.interval
        return "better" if low > 0 else "worse" if high < 0 else "unclear"


class Results:
    """`baseline` is the place of the set-up that the others are measured against."""

    def __init__(self, comparison: Comparison, baseline: int = 0) -> None:
        self.comparison = comparison
        self.names = [labels.method_name(method) for method in comparison.methods]
        self.baseline = baseline = baseline if baseline < len(self.names) else 0
        trials = selectors.counted_trials(comparison)
        found, outcomes = tallies(trials, "setup", costs=True), defaultdict(list)
        rows = list(trials.order_by("question").values_list("setup", "pattern"))
        patterns = Pattern.objects.in_bulk({pattern for _setup, pattern in rows})
        for setup, pattern in rows:
            outcomes[setup].append(patterns[pattern].record)
        self.columns = [
            Column(
                name,
                found[setup,],
                None if setup == baseline else difference(outcomes[setup], outcomes[baseline]),
            )
            for setup, name in enumerate(self.names if found else [])
        ]

    @property
    def baseline_name(self) -> str:
        return self.names[self.baseline]

    @property
    def count(self) -> int:
        return self.columns[0].tally.count if self.columns else 0

    @property
    def unmarked(self) -> int:
        return sum(column.tally.report.unmarked for column in self.columns)

    def summary(self) -> Chart:
        right = _("Share right")
        lines = [Line(column.name, self._numbers(column, right)) for column in self.columns]
        notes = [
            _("%(right)s of %(all)s") % {"right": each.tally.report.correct, "all": each.tally.report.total}
            for each in self.columns
        ]
        sheet = Sheet(_("Set-up"), lines)
        return bar_chart("summary", _("Right answers"), "", sheet, [right], notes=notes)

    def rounds(self) -> Chart:
        return overview.rounds_chart({column.name: column.tally.report for column in self.columns})

    def failures(self) -> Chart:
        found = {column.name: Counter(column.tally.report.failures) for column in self.columns}
        lines = [
            Line(labels.failure_name(kind), {name: Number(counts[kind]) for name, counts in found.items()})
            for kind, _count in sum(found.values(), Counter[str]()).most_common()
        ]
        help = _("How many rounds went wrong in each way, even if a later one put it right.")
        sheet = Sheet(_("Kind of failure"), lines)
        return bar_chart("failures", _("Kinds of failure"), help, sheet, list(found), full=None)

    def time(self) -> Chart:
        help = _("For one question, on average. It includes any wait while the model served someone else.")
        return overview.time_chart(_("Set-up"), self._groups(), help)

    def tokens(self) -> Chart:
        return overview.tokens_chart(_("Set-up"), self._groups())

    def questions(self) -> Iterator[list[Cell]]:
        """A row for each trial."""
        yield [
            *(_("Number"), _("Question"), _("Key"), _("Set-up"), _("Answer"), _("Result"), _("Rounds")),
            *(overview.PROG, overview.VPROG, _("Tokens read"), _("Tokens written"), _("Seconds")),
            *(_("Model"), _("Key changed since")),
        ]
        for question in selectors.with_trials(selectors.finished(self.comparison)).iterator(500):
            for trial in question.trials.all():
                outcome, version = trial.pattern.record, question.version
                # With no judge only a run that failed has a ProG.
                prog = None if outcome.judging is Judging.NONE else outcome.prog
                yield [
                    *(question.number, version.text, version.key, self.names[trial.setup], trial.answer),
                    *(
                        verdict_on(trial).text,
                        len(outcome.by_round),
                        sheets.rounded(prog),
                        sheets.rounded(outcome.vprog),
                    ),
                    *(
                        trial.prompt_tokens,
                        trial.reply_tokens,
                        sheets.rounded(trial.seconds),
                        self.comparison.model,
                    ),
                    _("yes") if vars(question)["key_changed"] else "",
                ]

    def _groups(self) -> list[tuple[str, Tally]]:
        return [(column.name, column.tally) for column in self.columns]

    def _numbers(self, column: Column, right: str) -> dict[str, Number]:
        tally, against = column.tally, column.against
        return {
            _("Questions"): Number(tally.report.total),
            _("Right"): Number(tally.report.correct),
            right: sheets.accuracy(tally),
            _("Difference from %s") % self.baseline_name: column.gain,
            _("Questions gained"): Number(against.gained if against else None),
            _("Questions lost"): Number(against.lost if against else None),
            _("Right in any program or round"): Number(tally.report.oracle),
            overview.PROG: sheets.prog(tally),
            overview.VPROG: sheets.vprog(tally),
            **sheets.tokens(tally),
            _("Seconds each"): sheets.seconds(tally),
        }


CHARTS: dict[str, Callable[[Results], Chart]] = {
    chart.__name__: chart
    for chart in (Results.summary, Results.rounds, Results.failures, Results.time, Results.tokens)
}


@dataclass(frozen=True)
class Verdict:
    """`tone` is the class of its pill."""

    text: str
    tone: str
    why: str = ""


def verdict_on(trial: Trial) -> Verdict:
    outcome = trial.pattern.record
    rounds = len(outcome.by_round)
    if outcome.correct:
        return Verdict(_("Right"), "solved", _("in round %s") % rounds if rounds > 1 else "")
    if outcome.unmarked:
        return Verdict(_("Not marked"), "waiting", _("The key cannot decide"))
    if trial.answer or not outcome.failures:
        return Verdict(_("Wrong"), "failed")
    return Verdict(_("No answer"), "failed", labels.failure_name(outcome.failures[-1]))
