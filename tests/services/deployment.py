"""A server and its workers on the database that this process uses, and the people who visit them."""

import subprocess
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

import httpx2
import psutil
from django.conf import settings
from django.db import connection
from django.test import Client
from websockets import Origin
from websockets.sync.client import ClientConnection, connect

from tests.server import Installation, wait_until

if TYPE_CHECKING:
    from tutor.accounts.models import User

_CSRF_TOKEN = "a" * 32


def headers_of(user: "User") -> dict[str, str]:
    """Those of a browser in which they have signed in."""
    from tutor.pages import owners

    client = Client()
    client.force_login(user)
    session = client.cookies[settings.SESSION_COOKIE_NAME].value
    cookies = f"{settings.SESSION_COOKIE_NAME}={session}; {settings.CSRF_COOKIE_NAME}={_CSRF_TOKEN}"
    return {"Cookie": cookies, "X-CSRFToken": _CSRF_TOKEN, owners.HEADER: owners.mark_of(user)}


def socket_address(url: str, headers: dict[str, str]) -> str:
    return f"{url.replace('http', 'ws')}/live/?owner={headers['X-Page-Owner']}"


class Deployment(Installation):
    """A school's, if the variables hold a REDIS_URL."""

    def __init__(self, folder: Path, *, processes: int = 1, workers: int = 1, **variables: str) -> None:
        super().__init__(folder, PROGTUTOR_SECRET_KEY=settings.SECRET_KEY, **variables)
        self.is_school = bool(self.environment.get("REDIS_URL"))
        self.processes = processes if self.is_school else 1
        self.wanted_workers = workers if self.is_school else 0
        self.workers: list[subprocess.Popen[bytes]] = []
        self._started = 0
        (folder / "data").mkdir(parents=True, exist_ok=True)
        if connection.vendor == "sqlite":
            (folder / "data" / "progtutor.sqlite3").symlink_to(connection.settings_dict["NAME"])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop_workers()
        self.stop()

    def up(self) -> Self:
        """Start whatever is not running."""
        if not self.process or self.process.poll() is not None:
            self.start("--processes", str(self.processes))
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < self.wanted_workers:
            self.start_worker()
        return self

    def start_worker(self, *queues: str, **variables: str) -> subprocess.Popen[bytes]:
        """It has a data folder of its own, as on another machine."""
        self._started += 1
        log = self.folder / f"worker-{self._started}.log"
        environment = {**self.environment, "PROGTUTOR_DATA": str(log.with_suffix("")), **variables}
        command = [*self.command, "worker", *(f"--queue={queue}" for queue in queues)]
        with log.open("w") as output:
            worker = subprocess.Popen(command, env=environment, cwd=self.folder, stdout=output, stderr=output)
        self.workers.append(worker)
        wait_until(lambda: "is ready" in log.read_text() or worker.poll() is not None, 120)
        assert worker.poll() is None, log.read_text()
        return worker

    def stop_workers(self) -> None:
        for worker in self.workers:
            worker.terminate()
        while self.workers:
            self.workers.pop().wait(60)

    def children(self, named: str) -> list[psutil.Process]:
        """The processes that the server and the workers have started, with this in their command."""
        found = []
        for parent in filter(None, [self.process, *self.workers]):
            with suppress(psutil.NoSuchProcess):
                found += psutil.Process(parent.pid).children(recursive=True)
        return [child for child in found if named in _command_of(child)]

    def web_processes(self) -> list[psutil.Process]:
        return self.children("spawn_main")

    def sandbox_processes(self) -> list[psutil.Process]:
        return self.children("progressive.sandbox.worker")

    def logs(self) -> str:
        return "".join(log.read_text() for log in sorted(self.folder.glob("*.log")))


class Visitor:
    def __init__(self, site: Installation, user: "User") -> None:
        self.url, self.headers = site.url, headers_of(user)

    def request(
        self,
        method: str,
        path: str,
        headers: dict[str, str] | None = None,
        data: dict[str, str] | None = None,
    ) -> httpx2.Response:
        """Each on a new connection, so that it may reach any of the web processes."""
        with httpx2.Client(headers=self.headers, trust_env=False, verify=False, timeout=60) as client:
            return client.request(method, self.url + path, headers=headers, data=data)

    def page(self, path: str) -> str:
        return self.request("GET", path).raise_for_status().text

    def post(self, path: str, **data: str) -> int:
        return self.request("POST", path, {"HX-Request": "true"}, data).status_code

    def socket(self) -> ClientConnection:
        address, cookie = socket_address(self.url, self.headers), {"Cookie": self.headers["Cookie"]}
        return connect(
            address, origin=Origin(self.url), additional_headers=cookie, proxy=None, open_timeout=60
        )


def _command_of(process: psutil.Process) -> str:
    try:
        return " ".join(process.cmdline())
    except psutil.NoSuchProcess:
        return ""
