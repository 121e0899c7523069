"""The `progtutor` command and its server, as separate processes on a data folder of their own."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.request import urlopen

COMMAND = [sys.executable, "-m", "tutor.cli"]
PASSWORD = "chalk-and-talk-42"
T = TypeVar("T")


def fence(program: str) -> str:
    return f"```javascript\n{program}\n```"


def wait_until(condition: Callable[[], T | None], seconds: float = 60) -> T:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.05)
    return result


class Installation:
    def __init__(self, folder: Path, command: Sequence[str] = COMMAND, **variables: str) -> None:
        self.folder = Path(folder)
        self.command = command
        self.environment = {**os.environ, "PROGTUTOR_DATA": str(self.folder / "data"), **variables}
        self.environment.pop("DJANGO_SETTINGS_MODULE", None)
        self.log = self.folder / "server.log"
        self.process: subprocess.Popen[bytes] | None = None
        self.port = 0

    def run(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True, text=True)

    def json(self, *arguments: object, status: int = 0) -> list[Any]:
        """The command's output, which must be nothing but lines of JSON."""
        done = self.run(*arguments, "--json")
        assert done.returncode == status, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def start(self, *options: str) -> Self:
        """A second start keeps the port, so that open pages can reconnect."""
        with self.log.open("w") as log:
            command = [*self.command, "serve", "--no-browser", "--port", str(self.port), *options]
            self.process = subprocess.Popen(
                command, env=self.environment, cwd=self.folder, stdout=log, stderr=log
            )
        self.port = int(wait_until(lambda: self._printed(r"running at http://127.0.0.1:(\d+)"))[1])
        self.url = f"http://127.0.0.1:{self.port}"
        wait_until(self._healthy, 180)
        return self

    @property
    def setup_link(self) -> str | None:
        found = self._printed(r"https?://\S+/join/\S+")
        return found[0] if found else None

    def kill(self) -> None:
        assert self.process
        self.process.kill()
        self.process.wait()

    def stop(self) -> None:
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait(30)

    def _printed(self, pattern: str) -> re.Match[str] | None:
        assert self.process
        assert self.process.poll() is None, self.log.read_text()
        return re.search(pattern, self.log.read_text())

    def _healthy(self) -> bool:
        try:
            with urlopen(f"{self.url}/healthz", timeout=30) as response:
                return bool(response.status == 200)
        except OSError:
            return False
