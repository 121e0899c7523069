"""The local back end as its callers see it, through its real process."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from progressive.backends.base import Cancelled, Listener, Message, ModelUnavailable, Request, Scorer
from progressive.backends.config import ModelConfig, open_backend
from progressive.backends.local.backend import LocalBackend

pytestmark = pytest.mark.slow
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits or sparse files")
MESSAGES = (Message("system", "Be exact."), Message("user", "2 + 2?"))
SHORT = Request(MESSAGES, max_tokens=12)
LONG = Request(MESSAGES, max_tokens=900, temperature=1.0)


@pytest.fixture
def local(tiny, converted_models):
    opened = []

    def local(folder=tiny, cache=converted_models, **options):
        opened.append(LocalBackend(str(folder), cache, **{"device": "cpu"} | options))
        return opened[-1]

    yield local
    for backend in opened:
        backend.close()


def wait_until_gone(processes):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 30
    while any(map(alive, processes)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(("fast", "engine"), [(True, "4-bit"), (False, "transformers")])
def test_both_engines_stream_continue_sample_score_and_cancel(local, fast, engine, monkeypatch, capfd):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    backend = local(fast=fast)
    info = backend.prepare(Listener())
    assert engine in info.engine
    assert not info.notice
    process = psutil.Process(backend.pid)
    assert "OPENAI_API_KEY" not in process.environ()
    assert process.nice() != psutil.Process().nice() or process.nice() == 19

    seen = []
    reply = backend.generate(SHORT, Listener(on_text=seen.append))
    assert (reply.reply_tokens, reply.cut_off, seen[-1]) == (12, True, reply.text)
    assert len(seen) > 1
    continued = backend.generate(Request(MESSAGES, 5, prefix="It is é"), Listener()).text
    assert continued.startswith("It is é")
    assert continued != "It is é"
    assert len({reply.text for reply in backend.sample(Request(MESSAGES, 8, 1.0), 3, Listener())}) > 1
    assert isinstance(backend, Scorer)
    short, long = backend.score(MESSAGES, ["4", "4 and more"], Listener())
    assert long.log_probability < short.log_probability < 0

    stop = threading.Event()
    with pytest.raises(Cancelled):
        backend.sample(LONG, 5000, Listener(on_text=lambda text: stop.set(), cancel=stop))
    with pytest.raises(ModelUnavailable, match="too long"):
        backend.generate(Request((Message("user", "word " * 2000),)), Listener())
    with ThreadPoolExecutor() as pool:
        replies = pool.map(lambda limit: backend.generate(Request(MESSAGES, limit), Listener()), [3, 4, 5])
    assert [reply.reply_tokens for reply in replies] == [3, 4, 5]
    assert backend.pid == process.pid
    assert capfd.readouterr() == ("", "")


def test_the_call_goes_on_when_the_process_is_killed(local):
    backend = local()
    backend.prepare(Listener())
    victims, progress = [backend.pid], []
    listener = Listener(lambda text: victims and psutil.Process(victims.pop()).kill(), progress.append)
    assert len(backend.sample(LONG, 6, listener)) == 6
    assert any("starting again" in step.message for step in progress)


def test_a_process_that_keeps_dying_suggests_a_smaller_model(local):
    backend = local()
    killed = set()

    def kill(text):
        if backend.pid not in killed:
            killed.add(backend.pid)
            psutil.Process(backend.pid).kill()

    with pytest.raises(ModelUnavailable, match=r"keeps stopping.*SmolLM2-1.7B"):
        backend.sample(LONG, 5000, Listener(kill))


def test_closing_ends_a_call_in_flight_and_starts_nothing(local):
    backend = local()
    with pytest.raises(ModelUnavailable, match="shut down"):
        backend.sample(LONG, 5000, Listener(lambda text: backend.close()))
    assert backend.pid is None


@posix
def test_ctrl_c_does_not_stop_the_model(local):
    backend = local()
    backend.prepare(Listener())
    os.kill(pid := backend.pid, signal.SIGINT)
    backend.generate(SHORT, Listener())
    assert backend.pid == pid


def test_killing_the_app_mid_conversion_leaves_no_process_and_no_harm(local, tiny, tmp_path):
    script = tmp_path / "app.py"  # With no guard on __main__, as a user's script may be.
    script.write_text(
        "import pathlib, sys\n"
        "from progressive.backends.base import Listener\n"
        "from progressive.backends.local.backend import LocalBackend\n"
        "backend = LocalBackend(sys.argv[1], pathlib.Path(sys.argv[2]), device='cpu')\n"
        "backend.prepare(Listener(on_progress=lambda step: print(step.fraction, flush=True)))\n",
        encoding="utf-8",
    )
    with subprocess.Popen([sys.executable, script, tiny, tmp_path / "cache"], stdout=subprocess.PIPE) as app:
        assert b"0.0" in (line.strip() for line in app.stdout)
        while len(family := psutil.Process(app.pid).children(recursive=True)) < 2:
            time.sleep(0.01)
        app.kill()
    wait_until_gone(family)

    backend, stop = local(cache=tmp_path / "cache"), threading.Event()
    with pytest.raises(Cancelled):
        backend.prepare(Listener(on_progress=lambda step: stop.set(), cancel=stop))
    pid = backend.pid
    assert "4-bit" in backend.prepare(Listener()).engine
    assert backend.pid == pid


def test_a_conversion_is_reused_until_it_is_damaged(local, converted_models, tmp_path):
    def converts():
        progress = []
        assert "4-bit" in local(cache=tmp_path).prepare(Listener(on_progress=progress.append)).engine
        return any(step.fraction is not None for step in progress)

    local().prepare(Listener())
    shutil.copytree(converted_models, tmp_path, dirs_exist_ok=True)
    assert not converts()
    (weights,) = tmp_path.glob("*/model.onnx.data")
    weights.write_bytes(weights.read_bytes()[:100])
    shutil.copytree(weights.parent, f"{weights.parent}.partial")
    assert converts()
    assert not list(tmp_path.glob("*.partial"))


@posix
def test_a_disk_that_fills_up_leaves_nothing_behind_and_the_model_still_answers(local, tmp_path):
    import resource

    backend, stop = local(cache=tmp_path), threading.Event()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:  # The model's process inherits the limit.
        with pytest.raises(Cancelled):
            backend.prepare(Listener(on_progress=lambda step: stop.set(), cancel=stop))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "could not be saved" in backend.prepare(Listener()).notice
    assert backend.generate(SHORT, Listener()).reply_tokens == 12
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


def test_a_model_that_cannot_be_converted_runs_on_transformers_and_says_so(local, make_model):
    backend = local(make_model("gpt2", template=None))
    info = backend.prepare(Listener())
    assert info.engine == "transformers on CPU"
    assert "does not know this kind of model" in info.notice
    assert backend.generate(SHORT, Listener()).reply_tokens == 12


@posix
def test_a_model_too_big_for_the_memory_names_a_smaller_one(local, tiny, tmp_path):
    huge = shutil.copytree(tiny, tmp_path / "huge")
    os.truncate(huge / "model.safetensors", 8 * psutil.virtual_memory().total)
    try:
        with pytest.raises(ModelUnavailable, match=r"needs about .* GB of memory.*such as \S+SmolLM"):
            local(huge).prepare(Listener())
    finally:
        shutil.rmtree(huge)


def test_a_missing_folder_is_explained_and_found_once_it_is_there(local, tiny, tmp_path):
    backend = local(tmp_path / "model", fast=False)
    with pytest.raises(ModelUnavailable, match="no whole model"):
        backend.prepare(Listener())
    shutil.copytree(tiny, tmp_path / "model")
    assert backend.prepare(Listener()).name == str(tmp_path / "model")


@pytest.mark.model
def test_a_real_model_writes_a_program(missing):
    from progressive.program.extract import extract_program
    from progressive.prompts import solve_messages

    backend = open_backend(ModelConfig("HuggingFaceTB/SmolLM2-135M-Instruct"))
    try:
        try:
            backend.prepare(Listener())
        except ModelUnavailable as error:
            if "Hugging Face" not in str(error):
                raise
            missing(str(error))
        messages = solve_messages("A box holds 48213 nails. How many nails are in 7 boxes?")
        reply = backend.generate(Request(messages, wants_program=True), Listener())
        assert not reply.cut_off
        assert "48213" in extract_program(reply.text)
        own, nonsense = backend.score(messages, [reply.text, reply.text[::-1]], Listener())
        assert own.log_probability / own.tokens > -1 > nonsense.log_probability / nonsense.tokens
    finally:
        backend.close()
