"""The whole app with its local model: how quick pages stay while it writes, and the memory that it takes.

    python -m benchmarks.serving

It starts `progtutor serve` on an empty data folder, with the model that the environment names. The model
should be downloaded and converted already, or that work is measured too.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from statistics import median, quantiles

import httpx2
import psutil

QUESTIONS = range(1, 7)
PAUSE_SECONDS = 0.5
# Each digit is a token, so this nearly fills the model's context.
LONG_MESSAGE = "Is this number even? " + "1234567890" * 650


class Teacher:
    def __init__(self, link: str, server: psutil.Process) -> None:
        self._server = server
        self._client = httpx2.Client(base_url=link.partition("/join/")[0], trust_env=False, timeout=60)
        self._client.get(link)
        password = "measured-in-one-run"
        self.post(link, name="Teacher", username="teacher", password1=password, password2=password)
        self.peak_bytes = 0

    def post(self, path: str, **data: str) -> None:
        response = self._client.post(
            path, data=data, headers={"X-CSRFToken": self._client.cookies["progtutor_csrf"]}
        )
        if response.is_error:
            sys.exit(f"{path} answered {response.status_code}.")

    def open_page(self, question: int) -> tuple[float, bool]:
        """The seconds that the page took, and whether the model is at work on that question."""
        time.sleep(PAUSE_SECONDS)
        started = time.perf_counter()
        page = self._client.get(f"/questions/{question}/").raise_for_status().text
        seconds = time.perf_counter() - started
        if "No round was used" in page:
            sys.exit("The run paused. Try `progtutor doctor --load-model`.")
        with suppress(psutil.NoSuchProcess):
            processes = [self._server, *self._server.children(recursive=True)]
            self.peak_bytes = max(self.peak_bytes, sum(process.memory_info().rss for process in processes))
        return seconds, 'id="progress-' in page

    def watch(self, question: int) -> list[float]:
        times = []
        while (page := self.open_page(question))[1]:
            times.append(page[0])
        return times


def measure(teacher: Teacher) -> None:
    teacher.post("/questions/7/solve/")
    teacher.watch(7)
    teacher.peak_bytes = 0
    idle, busy = [], []
    for question in QUESTIONS:
        teacher.post(f"/questions/{question}/solve/")
        busy += teacher.watch(question)
        idle += [teacher.open_page(question)[0] for _ in range(8)]
    for name, times in (("idle", idle), ("while the model writes", busy)):
        print(
            f"Workspace page, {name}: median {median(times) * 1000:.0f} ms "
            f"({median(times) / median(idle):.2f} of idle), "
            f"95th percentile {quantiles(times, n=20)[-1] * 1000:.0f} ms, {len(times)} loads"
        )
    print(f"Peak memory of all processes, solving: {teacher.peak_bytes / 1e9:.2f} GB", flush=True)
    teacher.post("/questions/1/ask/", message=LONG_MESSAGE)
    teacher.watch(1)
    print(f"With the context nearly full: {teacher.peak_bytes / 1e9:.2f} GB")


def main() -> None:
    command = [sys.executable, "-m", "tutor.cli", "serve", "--no-browser", "--port", "0"]
    with tempfile.TemporaryDirectory() as data:
        environment = {**os.environ, "PROGTUTOR_DATA": data}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout is not None
            try:
                link = next(
                    found[0] for line in server.stdout if (found := re.search(r"http\S+/join/\S+", line))
                )
                measure(Teacher(link, psutil.Process(server.pid)))
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
