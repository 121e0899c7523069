"""Tables of figures. One table serves both the page and its CSV file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from notebooks_app.formats.tables import Cell
from progressive.evaluation.report import Interval
from tutor.pages.templatetags.pages import score
from tutor.scores import labels
from tutor.scores.tallies import Tally

_PLACES = 4


@dataclass(frozen=True)
class Number:
    """`value` is None where there is nothing to measure."""

    value: float | None
    show: Callable[[float], str] = labels.whole
    interval: Interval | None = None

    @property
    def text(self) -> str:
        return labels.NOTHING if self.value is None else self.show(self.value)

    @property
    def span(self) -> str:
        if self.value is None or self.interval is None:
            return ""
        return _("%(low)s to %(high)s") % {
            "low": self.show(self.interval[0]),
            "high": self.show(self.interval[1]),
        }


@dataclass(frozen=True)
class Line:
    """`numbers` are by the heading of their column."""

    label: str
    numbers: dict[str, Number]


@dataclass(frozen=True)
class Sheet:
    heading: str
    lines: Sequence[Line]

    @property
    def columns(self) -> list[str]:
        return list(self.lines[0].numbers) if self.lines else []

    @property
    def turned(self) -> list[tuple[str, list[Number]]]:
        """Each column that has any figure, as a row."""
        columns = [(name, [line.numbers[name] for line in self.lines]) for name in self.columns]
        return [(name, cells) for name, cells in columns if any(cell.value is not None for cell in cells)]

    def rows(self) -> Iterator[list[Cell]]:
        """Plain numbers, with a column for each end of an interval."""
        ranged = {name for line in self.lines for name, number in line.numbers.items() if number.interval}
        header: list[Cell] = [self.heading]
        for name in self.columns:
            ends = [_("%s, 95%% interval from") % name, _("%s, 95%% interval to") % name]
            header += [name, *(ends if name in ranged else [])]
        yield header
        for line in self.lines:
            values: list[float | None] = []
            for name, number in line.numbers.items():
                interval = number.interval if number.value is not None else None
                values += [number.value, *((interval or (None, None)) if name in ranged else ())]
            yield [line.label, *map(rounded, values)]


def rounded(value: float | None) -> float | None:
    return None if value is None else round(value, _PLACES)


def accuracy(tally: Tally) -> Number:
    report = tally.report
    return Number(report.accuracy if report.total else None, labels.percent, report.interval)


def prog(tally: Tally) -> Number:
    return Number(tally.report.mean_prog, score, tally.report.prog_interval)


def vprog(tally: Tally) -> Number:
    return Number(tally.report.mean_vprog, score, tally.report.vprog_interval)


def seconds(tally: Tally) -> Number:
    return Number(tally.mean_seconds, labels.duration)


def tokens(tally: Tally) -> dict[str, Number]:
    return {_("Tokens read"): Number(tally.mean_read), _("Tokens written"): Number(tally.mean_written)}
