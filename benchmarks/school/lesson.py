"""Students act every 10 seconds, each with an open socket, while a teacher solves a notebook.

They open a question and answer it by turns, and fetch their page's live parts when the socket says so. The
teacher's review page does the same. One idle student does the same things first, for comparison.
"""

import asyncio
import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from statistics import median, quantiles

import httpx2
import psutil
from websockets import Origin
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.school import content
from benchmarks.school.options import Options
from tests.services.deployment import Deployment, headers_of, socket_address
from tutor.classroom.actions.assignments import Plan, assign
from tutor.classroom.actions.classes import add_class
from tutor.classroom.models import Assignment, Attempt
from tutor.workspace.models import Batch, Run

_CLASS_SIZE, _ITEMS, _SPARE_STUDENTS = 30, 10, 4
_PAUSE_SECONDS, _MOST_RATIO = 10.0, 5.0
# As in static/pages/live.js and the review page.
_GATHER_SECONDS, _REST_SECONDS, _LONGEST_REST_SECONDS, _RESTS_PER_FETCH = 0.04, 1.0, 5.0, 10


@dataclass
class Record:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: Counter[str] = field(default_factory=Counter)
    answers: int = 0


@dataclass
class Person:
    """`items` pairs the ids of a student's assigned questions with their keys."""

    headers: dict[str, str]
    items: Sequence[tuple[int, str]] = ()


class Browser:
    def __init__(self, client: httpx2.AsyncClient, record: Record) -> None:
        self._client, self._record = client, record
        self.parts: list[str] = []
        self._work, self._seen = "", ""

    async def request(self, kind: str, path: str, form: dict[str, str] | None = None) -> str | None:
        started = time.perf_counter()
        try:
            response = await self._client.request("GET" if form is None else "POST", path, data=form)
            response.raise_for_status()
        except httpx2.HTTPError as error:
            self._record.errors[f"{kind}: {type(error).__name__}"] += 1
            return None
        self._record.seconds[kind].append(time.perf_counter() - started)
        return response.text

    async def act(self, person: Person, turn: int) -> None:
        item, key = person.items[turn // 2]
        if turn % 2:
            form = {"text": key if turn % 4 == 1 else f"{key}1", "seen": self._seen}
            if await self.request("marked answer", f"{self._work}answer/", form) is not None:
                self._record.answers += 1
        elif page := await self.request("page", f"/study/questions/{item}/"):
            self._work = re.findall(r"(/study/work/\d+/)sheet/", page)[0]
            self._seen = re.findall(r'name="seen" value="(\w+)"', page)[0]
            self.parts = [f"{self._work}sheet/", f"{self._work}chat/"]

    async def follow(self, socket: ClientConnection, rest: float) -> None:
        changed = asyncio.Event()

        async def fetch() -> None:
            while await changed.wait():
                await asyncio.sleep(_GATHER_SECONDS)
                changed.clear()
                started = time.monotonic()
                await asyncio.gather(*(self.request("live part", part) for part in self.parts))
                if rest:
                    took = time.monotonic() - started
                    await asyncio.sleep(max(rest, min(_RESTS_PER_FETCH * took, _LONGEST_REST_SECONDS)) - took)

        fetching = asyncio.create_task(fetch())
        try:
            async for update in socket:
                if "topics" in json.loads(update):
                    changed.set()
        finally:
            fetching.cancel()


@asynccontextmanager
async def _browser(url: str, person: Person, record: Record, rest: float = 0.0) -> AsyncIterator[Browser]:
    address, cookie = socket_address(url, person.headers), {"Cookie": person.headers["Cookie"]}
    client = httpx2.AsyncClient(
        base_url=url, headers=person.headers, trust_env=False, verify=False, timeout=60
    )
    opening = connect(address, origin=Origin(url), additional_headers=cookie, proxy=None, open_timeout=60)
    async with client, opening as socket:
        browser = Browser(client, record)
        following = asyncio.create_task(browser.follow(socket, rest))
        yield browser
        if following.done():
            record.errors["a socket closed"] += 1
        following.cancel()


async def _alone(url: str, student: Person, record: Record) -> None:
    async with _browser(url, student, record) as browser:
        for turn in range(2 * len(student.items)):
            await browser.act(student, turn)
            await asyncio.sleep(0.3)


async def _idle(url: str, spare: Sequence[Person], warming: Record, record: Record) -> None:
    first = [Person(student.headers, student.items[:2]) for student in spare[:_SPARE_STUDENTS]]
    await asyncio.gather(*(_alone(url, student, warming) for student in first))
    for student in spare[_SPARE_STUDENTS:]:
        await _alone(url, student, record)


async def _lesson(
    url: str, students: Sequence[Person], teacher: Person, notebook_id: int, seconds: float, record: Record
) -> float:
    """Returns the seconds for which the batch ran."""
    over = asyncio.Event()

    async def study(browser: Browser, place: int) -> None:
        due = started + _PAUSE_SECONDS * place / len(students)
        # Every other student has a question open already, so that pages and answers come mixed.
        for turn in range(place % 2, 2 * _ITEMS):
            await asyncio.sleep(max(0.0, due - time.monotonic()))
            if over.is_set():
                return
            await browser.act(students[place], turn)
            due += _PAUSE_SECONDS

    async with AsyncExitStack() as stack:
        browsers = [await stack.enter_async_context(_browser(url, each, record)) for each in students]
        for browser, student in list(zip(browsers, students, strict=True))[1::2]:
            await browser.act(student, 0)
        review = await stack.enter_async_context(_browser(url, teacher, record, _REST_SECONDS))
        review.parts = [f"/notebooks/{notebook_id}/review/live/"]
        await review.request("solve all", f"/notebooks/{notebook_id}/solve-all/", {})
        record.seconds.clear()
        started = time.monotonic()
        studying = asyncio.gather(*(study(browser, place) for place, browser in enumerate(browsers)))
        while time.monotonic() - started < seconds and await Batch.objects.filter(status="running").aexists():
            await asyncio.sleep(1)
        over.set()
        lasted = time.monotonic() - started
        print(f"The processors were {psutil.cpu_percent():.0f}% busy.")
        await studying
    return lasted


def _people(assignment: Assignment, count: int) -> list[Person]:
    items = list(assignment.items.values_list("pk", "question__key"))
    return [Person(headers_of(student), items) for student in content.new_students(assignment, count)]


def measure(options: Options) -> bool:
    size, teacher = options.size or (300 if options.servers else 30), content.new_teacher()
    rate, options.provider.words_a_second = options.provider.words_a_second, 10**6
    questions = list(content.new_notebook(teacher, _ITEMS).questions.all())
    spare = _people(content.new_assignment(teacher, questions), _SPARE_STUDENTS + min(size, _SPARE_STUDENTS))
    options.provider.words_a_second = rate
    students: list[Person] = []
    while len(students) < size:
        (assignment,) = assign([add_class(teacher, "Year 8")], Plan("Eggs", questions))
        students += _people(assignment, min(_CLASS_SIZE, size - len(students)))
    notebook = content.new_notebook(teacher, options.questions)

    warming, idle, busy = Record(), Record(), Record()
    with Deployment(options.folder, processes=options.processes) as site:
        asyncio.run(_idle(site.up().url, spare, warming, idle))
        psutil.cpu_percent()
        person = Person(headers_of(teacher))
        lasted = asyncio.run(_lesson(site.url, students, person, notebook.pk, options.seconds, busy))
        errors = warming.errors + idle.errors + busy.errors + Counter(re.findall("ERROR", site.logs()))

    solved = Run.objects.filter(question__notebook=notebook, status="solved").count()
    given, stored = warming.answers + idle.answers + busy.answers, Attempt.objects.count()
    print(f"{size} students; {solved} of {options.questions} questions solved in {lasted:.0f} s.")
    print(f"{given} answers given, {stored} stored. Errors: {dict(errors) or 'none'}.")
    ratios = [_compare(kind, idle.seconds[kind], busy.seconds[kind]) for kind in ("page", "marked answer")]
    return not errors and (given, solved) == (stored, options.questions) and max(ratios) <= _MOST_RATIO


def _compare(kind: str, idle: list[float], busy: list[float]) -> float:
    alone, together = (quantiles(times, n=20, method="inclusive")[-1] for times in (idle, busy))
    print(
        f"{kind}: 95th percentile {alone * 1000:.0f} ms idle, {together * 1000:.0f} ms in the lesson: "
        f"{together / alone:.1f} times. Medians {median(idle) * 1000:.0f} and {median(busy) * 1000:.0f} ms, "
        f"of {len(idle)} and {len(busy)}."
    )
    return together / alone
