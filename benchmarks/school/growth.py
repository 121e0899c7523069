"""Every page in a school of 5 teachers, then of 50: its queries, and its median time.

Each teacher has 20 notebooks of 100 questions, and 4 classes of 25 students with 20,000 attempts in all. The
pages are those of the first teacher, who is an administrator, and of one of their students.
"""

import time
from statistics import median

from django.db import connection

from benchmarks.school import pages
from benchmarks.school.copying import multiply
from benchmarks.school.options import Options
from notebooks_app.models import Notebook, Question
from tutor.accounts.models import User
from tutor.classroom.models import Assignment, Attempt, Classroom

_LOADS, _MOST_RATIO = 9, 2.0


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

    rows = sorted(zip(found, before, after, strict=True), key=lambda row: row[2][1] / row[1][1])
    print(f"{'page':<28} {'queries':>9} {'ms':>13}  times")
    for page, (few, short), (many, long) in rows:
        print(f"{page.name:<28} {few:4} {many:4} {short * 1000:6.1f} {long * 1000:6.1f} {long / short:6.2f}")
    ratios = [large[1] / small[1] for _page, small, large in rows]
    growing = [page.name for page, small, large in rows if small[0] != large[0]]
    print(
        f"{len(rows)} pages. Median ratio {median(ratios):.2f}, largest {ratios[-1]:.2f}. "
        f"Pages whose number of queries changed: {', '.join(growing) or 'none'}."
    )
    return not growing and ratios[-1] <= _MOST_RATIO


def _measure_all(found: list[pages.Page], seconds: float) -> list[tuple[int, float]]:
    if connection.vendor == "postgresql":
        # As autovacuum would have done while the data grew.
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
    print(f"{Question.objects.count():,} questions, {Attempt.objects.count():,} attempts", flush=True)
    deadline, queries = time.monotonic() + seconds, [page.load() for page in found]
    loads = [[_seconds(page) for page in found]]
    while len(loads) < _LOADS and time.monotonic() < deadline:
        loads.append([_seconds(page) for page in found])
    return list(zip(queries, map(median, zip(*loads, strict=True)), strict=True))


def _seconds(page: pages.Page) -> float:
    started = time.perf_counter()
    page.load()
    return time.perf_counter() - started
