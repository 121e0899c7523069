import os
import platform
import shutil
from collections.abc import Callable
from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import Annotated

import psutil
import typer

import progressive
from progressive.backends.base import ModelUnavailable
from progressive.backends.local.packages import require_local_model, why_no_local_model
from progressive.marking import Verdict
from progressive.sandbox import SandboxError
from tutor import data_folder
from tutor.cli import options, output
from tutor.cli.site import open_site, reach_redis
from tutor.jobs.queues import Queue

_GB = 10**9


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str


def doctor(
    load_model: Annotated[
        bool, typer.Option("--load-model", help="Try a local model too. It may download.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Check that everything ProgTutor needs is working."""
    database = _check("database", _database)
    checks = [database, _check("programs", _programs), _check("marking", _marking)]
    if database.ok and os.environ.get("REDIS_URL", "").strip():
        checks += [_check("redis", _redis), _check("workers", _workers)]
    if database.ok:
        checks.append(_check("model", lambda: _model(load_model)))
    failed = [check.name for check in checks if not check.ok]
    if json:
        output.print_json(
            {"ok": not failed, "system": _system(), "checks": [asdict(check) for check in checks]}
        )
    else:
        print(_system())
        for check in checks:
            print(f"{'ok' if check.ok else 'FAILED':<7} {check.name:<9} {check.detail}")
    if failed:
        raise typer.TyperException(f"These checks failed: {', '.join(failed)}.")


def _check(name: str, attempt: Callable[[], str]) -> Check:
    try:
        return Check(name, True, attempt())
    except (typer.TyperException, ModelUnavailable, SandboxError) as error:
        return Check(name, False, str(error))


def _system() -> str:
    memory = psutil.virtual_memory()
    return (
        f"ProgTutor {version('progtutor')}, Python {platform.python_version()}, {platform.system()} "
        f"{platform.machine()}, {memory.available / _GB:.1f} of {memory.total / _GB:.1f} GB of memory free"
    )


def _database() -> str:
    open_site()

    from django.db import connection

    if connection.vendor == "postgresql":
        return "Up to date in PostgreSQL."
    with connection.cursor() as cursor:
        (verdict,) = cursor.execute("PRAGMA quick_check").fetchone()
    folder = data_folder.location()
    if verdict != "ok":
        raise typer.TyperException(
            f"The database in {folder} is damaged ({verdict}). Use `progtutor restore` with a backup."
        )
    return f"Up to date in {folder}, with {shutil.disk_usage(folder).free / _GB:.1f} GB of disk free."


def _redis() -> str:
    reach_redis()
    return "It answers."


def _workers() -> str:
    from tutor.jobs.selectors import worker_count

    counts = {queue: worker_count(queue) for queue in Queue}
    # A school that trains no model needs no worker for that.
    if unserved := [queue for queue in (Queue.CHAT, Queue.BATCH) if not counts[queue]]:
        raise typer.TyperException(f"None is running for {' or '.join(unserved)}. Start `progtutor worker`.")
    return f"{', '.join(f'{count} for {queue}' for queue, count in counts.items())}."


def _programs() -> str:
    execution = progressive.execute("2 ** 70 + 1")
    if not execution.answer or execution.answer.text != str(2**70 + 1):
        raise typer.TyperException(
            f"A small program gave {execution.error or execution.answer}. Reinstall ProgTutor."
        )
    return "V8 runs JavaScript with exact arithmetic."


def _marking() -> str:
    mark = progressive.mark("sqrt(8)", "2√2")
    if mark.verdict is not Verdict.CORRECT:
        raise typer.TyperException(
            f"A right answer was marked {mark.verdict}. {mark.reason} Reinstall ProgTutor."
        )
    return "SymPy compares answers."


def _model(load: bool) -> str:
    from tutor.language_models.connection import try_model
    from tutor.language_models.models import Purpose
    from tutor.language_models.selectors import config_for, model_in_use

    config = config_for(Purpose.SOLVING)
    if not config.uses_server:
        require_local_model("Choose a model server in Settings, or set OPENAI_BASE_URL.")
    if not (config.uses_server or load):
        return (
            f"{model_in_use(Purpose.SOLVING).name} is set to run here. Not tried: add --load-model for that."
        )
    with output.progress_bars() as bars:
        result = try_model(config, output.model_listener(bars))
    return " ".join(filter(None, [result, model_in_use(Purpose.SOLVING).report.notice, why_no_local_model()]))
