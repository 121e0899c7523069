"""Every page in a school of 5 teachers, then of 50: its queries, and its median time.

Each teacher has 20 notebooks of 100 questions, and 4 classes of 25 students with 20,000 attempts in all. The
pages are those of the first teacher, who is an administrator, and of one of their students.

The two sizes are timed minutes apart, and a shared machine's speed drifts. So each load is divided by the
time of a fixed piece of work done just before it, and the ratios are of those quotients.
"""

import copy
import time
from collections.abc import Callable
from statistics import median
from typing import NamedTuple

from django.db import connection

from benchmarks.school import pages
from benchmarks.school.copying import multiply
from benchmarks.school.options import Options
from notebooks_app.models import Notebook, Question
from tutor.accounts.models import User
from tutor.classroom.models import Assignment, Attempt, Classroom

_LOADS, _MOST_RATIO = 9, 2.0
_FIXED_WORK = [{"number": number, "parts": [number]} for number in range(1000)]


class Figures(NamedTuple):
    queries: int
    seconds: float
    in_fixed_work: float


def measure(options: Options) -> bool:
    options.provider.words_a_second = 10**6
    assignment = pages.fill(questions=100, assigned=10, students=25)
    found = pages.pages_of(assignment)
    multiply(5, Notebook, Assignment)
    multiply(4, Notebook, Classroom)
    multiply(options.size or 5, User)
    before = _measure_all(found, options.seconds)
    multiply(10, User)
    after = _measure_all(found, options.seconds)

    rows = sorted(
        (large.in_fixed_work / small.in_fixed_work, page.name, small, large)
        for page, small, large in zip(found, before, after, strict=True)
    )
    print(f"{'page':<28} {'queries':>9} {'ms':>13}  times")
    for ratio, name, (few, short, _), (many, long, _) in rows:
        print(f"{name:<28} {few:4} {many:4} {short * 1000:6.1f} {long * 1000:6.1f} {ratio:6.2f}")
    ratios = [ratio for ratio, *_ in rows]
    growing = [name for _ratio, name, small, large in rows if small.queries != large.queries]
    print(
        f"{len(rows)} pages. Median ratio {median(ratios):.2f}, largest {ratios[-1]:.2f}. "
        f"Pages whose number of queries changed: {', '.join(growing) or 'none'}."
    )
    return not growing and ratios[-1] <= _MOST_RATIO


def _measure_all(found: list[pages.Page], seconds: float) -> list[Figures]:
    if connection.vendor == "postgresql":
        # As autovacuum would have done while the data grew.
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
    print(f"{Question.objects.count():,} questions, {Attempt.objects.count():,} attempts", flush=True)
    deadline, queries = time.monotonic() + seconds, [page.load() for page in found]
    loads = [[_timed(page) for page in found]]
    while len(loads) < _LOADS and time.monotonic() < deadline:
        loads.append([_timed(page) for page in found])
    return [
        Figures(count, *map(median, zip(*times, strict=True)))
        for count, times in zip(queries, zip(*loads, strict=True), strict=True)
    ]


def _timed(page: pages.Page) -> tuple[float, float]:
    fixed, load = _seconds(lambda: copy.deepcopy(_FIXED_WORK)), _seconds(page.load)
    return load, load / fixed


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started
