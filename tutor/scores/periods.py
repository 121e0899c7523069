"""Days, gathered into few enough periods for a chart."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date, timedelta

from django.utils.formats import date_format
from django.utils.translation import gettext as _

_MOST_PERIODS = 24


@dataclass(frozen=True)
class Periods:
    """`starts` has every period from the first to the last, those with no run included."""

    heading: str
    start_of: Callable[[date], date]
    tick_format: str
    starts: list[date]

    @property
    def ticks(self) -> list[str]:
        return [date_format(start, self.tick_format) for start in self.starts]


def periods_of(days: Collection[date]) -> Periods:
    kinds: list[tuple[str, Callable[[date], date], str]] = [
        (_("Day"), lambda day: day, "j M"),
        (_("Week from"), lambda day: day - timedelta(days=day.weekday()), "j M"),
        (_("Month from"), lambda day: day.replace(day=1), "M Y"),
        (_("Year from"), lambda day: day.replace(month=1, day=1), "Y"),
    ]
    first, last = min(days), max(days)
    # An archive may hold any date at all, and then only the years that have runs are shown.
    plausible = last.year - first.year < _MOST_PERIODS
    span = [first + timedelta(days=n) for n in range((last - first).days + 1)] if plausible else days
    choices = (
        Periods(heading, start_of, form, sorted({start_of(day) for day in span}))
        for heading, start_of, form in (kinds if plausible else kinds[-1:])
    )
    return next(each for each in choices if len(each.starts) <= _MOST_PERIODS or not plausible)
