"""The `progtutor` command and its server, as separate processes on a data folder of their own."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.error import URLError
from urllib.request import urlopen

COMMAND = [sys.executable, "-m", "tutor.cli"]
PASSWORD = "chalk-and-talk-42"


def fence(program):
    return f"```javascript\n{program}\n```"


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.05)
    return result


class Installation:
    def __init__(self, folder, command=COMMAND, **variables):
        self.folder = Path(folder)
        self.command = command
        self.environment = {**os.environ, "PROGTUTOR_DATA": str(self.folder / "data"), **variables}
        self.environment.pop("DJANGO_SETTINGS_MODULE", None)
        self.log = self.folder / "server.log"
        self.process = None
        self.port = 0

    def run(self, *arguments):
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True, text=True)

    def json(self, *arguments, status=0):
        """The command's output, which must be nothing but lines of JSON."""
        done = self.run(*arguments, "--json")
        assert done.returncode == status, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def start(self):
        """A second start keeps the port, so that open pages can reconnect."""
        with self.log.open("w") as log:
            command = [*self.command, "serve", "--no-browser", "--port", str(self.port)]
            self.process = subprocess.Popen(
                command, env=self.environment, cwd=self.folder, stdout=log, stderr=log
            )
        self.port = wait_until(lambda: self._printed(r"running at http://127.0.0.1:(\d+)"))[1]
        self.url = f"http://127.0.0.1:{self.port}"
        wait_until(self._healthy)
        return self

    @property
    def setup_link(self):
        found = self._printed(r"http://\S+/join/\S+")
        return found and found[0]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait(30)

    def _printed(self, pattern):
        assert self.process.poll() is None, self.log.read_text()
        return re.search(pattern, self.log.read_text())

    def _healthy(self):
        try:
            with urlopen(f"{self.url}/healthz", timeout=30) as response:
                return response.status == 200
        except URLError:
            return False
