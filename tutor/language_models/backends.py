"""This process's open back ends. A local model loads once and stays warm until another is chosen."""

import threading
import time
from pathlib import Path

from django.db import connection

from progressive.backends.base import Backend, Listener, ModelInfo, ModelUnavailable, Request
from progressive.backends.config import ModelConfig, open_backend
from progressive.backends.local.backend import LocalBackend
from progressive.prompts import solve_messages
from tutor.language_models import actions, adapter_files, selectors
from tutor.language_models.models import Purpose
from tutor.usage.meter import TO_THE_SCHOOL, Charge, metered
from tutor.usage.models import Activity

# A run that began before an activation, or an adapter's trial, is between two calls for this long at most.
_IDLE_SECONDS = 20

_lock = threading.Lock()
_open: dict[ModelConfig, Backend] = {}
_last_asked: dict[ModelConfig, float] = {}


def prepare(
    config: ModelConfig, listener: Listener, charge: Charge = TO_THE_SCHOOL
) -> tuple[Backend, ModelInfo]:
    """A back end that is ready to generate, and the model that it turned out to hold."""
    if config.adapter:
        adapter_files.on_disk(Path(config.adapter).name)
    with _lock:
        if config not in _open:
            _open[config] = open_backend(config)
        backend, now = _open[config], time.monotonic()
        _last_asked[config] = now
        idle = [old for old in _open if now - _last_asked[old] > _IDLE_SECONDS]
    release(*idle)
    info = backend.prepare(listener)
    actions.record_model(config, info)
    return metered(backend, info.name, charge), info


def release(*configs: ModelConfig) -> None:
    """Free the memory of these local models, unless they are the ones in use or are at work."""
    wanted = set(map(selectors.config_for, Purpose)) if configs else set()
    with _lock:
        unwanted = [config for config in configs if config in _open and config not in wanted]
        closing = [_open.pop(config) for config in set(unwanted) if _at_rest(_open[config])]
    for backend in closing:
        backend.close()


def _at_rest(backend: Backend) -> bool:
    return isinstance(backend, LocalBackend) and not backend.busy


def warm_up() -> None:
    """Load a local solving model that has been used before, so that the first Solve does not wait for it."""
    config = selectors.config_for(Purpose.SOLVING)
    try:
        if not config.uses_server and selectors.model_in_use(Purpose.SOLVING).report.name:
            backend, _info = prepare(config, Listener(), Charge(None, Activity.TESTING))
            backend.generate(Request(solve_messages(""), max_tokens=1), Listener())
    except ModelUnavailable:
        # The first run meets the same problem, and shows it to the teacher.
        pass
    finally:
        connection.close()


def close_all() -> None:
    with _lock:
        while _open:
            _open.popitem()[1].close()
