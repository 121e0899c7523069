import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from progressive.marking import Unreadable
from progressive.marking.algebra_text import read_expression
from progressive.program.algebra import reply_to
from progressive.program.execution import ErrorKind
from progressive.program.wording import spelt_out
from progressive.sandbox import DeadlinePassed, Sandbox, SandboxError
from progressive.sandbox.wire import load_reply

SLOW_PROGRAM = "let answer = 0; for (let i = 0; i < 4e5; i++) answer += 0.01;"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")


def workers_of(parent):
    return {child for child in parent.children() if is_worker(child)}


def is_worker(process):
    try:
        return "progressive.sandbox.worker" in process.cmdline()
    except psutil.Error:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def started():
    """A sandbox of one, and its worker."""
    others = workers_of(psutil.Process())
    with Sandbox(size=1) as sandbox:
        sandbox.execute("1")
        (worker,) = workers_of(psutil.Process()) - others
        yield sandbox, worker


def test_call_returns_raises_and_recovers_from_its_deadline():
    with Sandbox(size=1) as sandbox:
        assert sandbox.call(spelt_out, "totalCost", seconds=1) == "Total cost"
        # Importing SymPy alone takes longer than this deadline.
        with pytest.raises(Unreadable) as raised:
            sandbox.call(read_expression, "2 + )", seconds=0.2)
        assert raised.value.message
        with pytest.raises(DeadlinePassed):
            sandbox.call(reply_to, "expand", "(a + b + c + d + x + y + z)^60", seconds=0.1)
        assert sandbox.call(spelt_out, "aB", seconds=1) == "A B"


def test_call_refuses_a_function_from_elsewhere():
    with pytest.raises(ValueError, match="progressive package"):
        Sandbox().call(os.getpid, seconds=1)


def test_reply_cannot_name_a_function():
    with pytest.raises(pickle.UnpicklingError):
        load_reply(pickle.dumps(os.getpid))


def test_worker_holds_no_secret(monkeypatch, request):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    _, worker = request.getfixturevalue("started")
    assert "secret" not in worker.environ().values()


def test_worker_past_the_memory_cap_is_replaced(started):
    sandbox, worker = started
    assert (
        sandbox.execute("const xs = []; for (;;) xs.push(Array(2 ** 22).fill(1));").error.kind
        is ErrorKind.MEMORY
    )
    wait_until(lambda: not worker.is_running())
    assert sandbox.execute("6 * 7").answer.text == "42"


@pytest.mark.parametrize("delay", [0, 0.05])
def test_worker_killed_from_outside_is_not_the_programs_fault(started, delay):
    sandbox, worker = started
    killer = threading.Timer(delay, worker.kill)
    killer.start()
    if not delay:
        killer.join()
    assert sandbox.execute(SLOW_PROGRAM).answer.text == "4000"
    killer.join()


@posix_only
def test_worker_ignores_control_c(started):
    sandbox, worker = started
    worker.send_signal(signal.SIGINT)
    assert sandbox.execute("6 * 7").answer.text == "42"
    assert is_worker(worker)


def test_time_without_a_processor_does_not_count(started):
    sandbox, worker = started
    worker.suspend()
    threading.Timer(0.4, worker.resume).start()
    assert sandbox.call(spelt_out, "totalCost", seconds=0.2) == "Total cost"


def test_runaway_holds_up_nobody_and_threads_get_their_own_answers():
    with Sandbox(size=2) as sandbox, ThreadPoolExecutor(5) as threads:
        runaway = threads.submit(sandbox.execute, "for (;;) {}")
        answers = threads.map(lambda n: sandbox.execute(f"{n} * 2").answer.text, range(8))
        assert list(answers) == [str(n * 2) for n in range(8)]
        assert not runaway.done()
        sandbox.close()
        with pytest.raises(SandboxError, match="closed"):
            runaway.result()


def test_closing_ends_the_workers(started):
    sandbox, worker = started
    sandbox.close()
    assert not worker.is_running()
    with pytest.raises(SandboxError, match="closed"):
        sandbox.execute("1")


def test_parent_stays_light_and_its_busy_worker_dies_with_it(tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(
        "import sys\n"
        "from progressive.sandbox import shared_sandbox\n"
        "answer = shared_sandbox().execute('6 * 7').answer.text\n"
        "print(answer, {'sympy', 'py_mini_racer'} & set(sys.modules), flush=True)\n"
        "shared_sandbox().execute('for (;;) {}')\n",
        encoding="utf-8",
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True) as parent:
        assert parent.stdout.readline() == "42 set()\n"
        workers = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert workers
    wait_until(lambda: not any(map(is_worker, workers)))
