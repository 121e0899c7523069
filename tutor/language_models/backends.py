"""This process's open back ends. A local model loads once and stays warm until another is chosen."""

import threading

from django.db import connection

from progressive.backends.base import Backend, Listener, ModelInfo, ModelUnavailable, Request
from progressive.backends.config import ModelConfig, open_backend
from progressive.prompts import solve_messages
from tutor.language_models import actions, selectors
from tutor.language_models.models import Purpose
from tutor.usage.meter import TO_THE_SCHOOL, Charge, metered
from tutor.usage.models import Activity

_lock = threading.Lock()
_open: dict[ModelConfig, Backend] = {}


def prepare(
    config: ModelConfig, listener: Listener, charge: Charge = TO_THE_SCHOOL
) -> tuple[Backend, ModelInfo]:
    """A back end that is ready to generate, and the model that it turned out to hold."""
    wanted = {config, *map(selectors.config_for, Purpose)}
    with _lock:
        unwanted = [_open.pop(old) for old in list(_open) if old not in wanted and not old.uses_server]
        if config not in _open:
            _open[config] = open_backend(config)
        backend = _open[config]
    for old_backend in unwanted:
        old_backend.close()
    info = backend.prepare(listener)
    actions.record_model(config, info)
    return metered(backend, info.name, charge), info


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
