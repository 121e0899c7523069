"""This process's open back ends. A local model loads once and stays warm until another is chosen."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, cast

from django.db import connection

from progressive.backends.base import Backend, Listener, ModelInfo, ModelUnavailable, Reply, Request
from progressive.backends.config import ModelConfig, open_backend
from progressive.backends.local.backend import LocalBackend
from progressive.backends.server.offers import ModelGone
from progressive.prompts import solve_messages
from tutor.language_models import actions, adapter_files, selectors
from tutor.language_models.models import Purpose
from tutor.usage.meter import TO_THE_SCHOOL, Charge, metered
from tutor.usage.models import Activity

if TYPE_CHECKING:
    from progressive.backends.server.backend import ServerBackend

# A run that began before an activation, or an adapter's trial, is between two calls for this long at most.
_IDLE_SECONDS = 20

_lock = threading.Lock()
_open: dict[ModelConfig, Backend] = {}
_last_asked: dict[ModelConfig, float] = {}


def prepare(
    config: ModelConfig, listener: Listener, charge: Charge = TO_THE_SCHOOL, if_gone: str = ""
) -> tuple[Backend, ModelInfo]:
    """A back end that is ready to generate, and the model that it turned out to hold.

    `if_gone` says what to do should the server no longer have that model, where choosing another won't help.
    """
    backend = _opened(config)
    info = backend.prepare(listener)
    actions.record_model(config, info)
    watched = _Watched(backend, config, if_gone) if config.uses_server else backend
    return metered(watched, info.name, charge), info


def list_models(config: ModelConfig, listener: Listener) -> None:
    """Keep the server's list for the settings page."""
    if config.uses_server:
        actions.record_offers(config, cast("ServerBackend", _opened(config)).offers(listener))


def _opened(config: ModelConfig) -> Backend:
    if config.adapter:
        adapter_files.on_disk(Path(config.adapter).name)
    with _lock:
        if config not in _open:
            _open[config] = open_backend(config)
        backend, now = _open[config], time.monotonic()
        _last_asked[config] = now
        idle = [old for old in _open if now - _last_asked[old] > _IDLE_SECONDS]
    release(*idle)
    return backend


class _Watched:
    """Tells the settings page when a server's model is gone, even if it was a student who found out."""

    def __init__(self, backend: Backend, config: ModelConfig, advice: str) -> None:
        self.reply_tokens, self.prepare, self.close = backend.reply_tokens, backend.prepare, backend.close
        self._backend, self._config, self._advice = backend, config, advice

    def generate(self, request: Request, listener: Listener) -> Reply:
        with self._watching():
            return self._backend.generate(request, listener)

    def sample(self, request: Request, count: int, listener: Listener) -> tuple[Reply, ...]:
        with self._watching():
            return self._backend.sample(request, count, listener)

    @contextmanager
    def _watching(self) -> Iterator[None]:
        try:
            yield
        except ModelGone as gone:
            actions.record_offers(self._config, gone.offers)
            actions.record_test(self._config, passed=False, result=str(gone))
            raise ModelGone(gone.what, gone.offers, self._advice) from None


def release(*configs: ModelConfig) -> None:
    """Free the memory of these local models, unless they are the ones in use or are at work."""
    wanted = set(map(selectors.config_for, Purpose)) if configs else set()
    with _lock:
        unwanted = [config for config in configs if config in _open and config not in wanted]
        closing = [_open.pop(config) for config in set(unwanted) if _at_rest(_open[config])]
    for backend in closing:
        backend.close()


def abandon(config: ModelConfig) -> None:
    """End a local model's download or conversion, which would otherwise go on with no one waiting."""
    with _lock:
        backend = _open.pop(config, None)
    if backend:
        backend.close()


def _at_rest(backend: Backend) -> bool:
    return isinstance(backend, LocalBackend) and not backend.busy


def read_opening(config: ModelConfig, listener: Listener) -> None:
    """Have a local model read what every question's prompt begins with, which it then keeps."""
    backend, _info = prepare(config, listener, Charge(None, Activity.TESTING))
    backend.generate(Request(solve_messages(""), max_tokens=1), listener)


def warm_up() -> None:
    """Load a local solving model that has been used before, so that the first Solve does not wait for it.

    A server that has been used is asked for its list, which gives notice of a model's retirement.
    """
    config = selectors.config_for(Purpose.SOLVING)
    try:
        used = (purpose for purpose in Purpose if selectors.model_in_use(purpose).report.name)
        in_use = dict.fromkeys(map(selectors.config_for, used))
        if config in in_use and not config.uses_server:
            read_opening(config, Listener())
        for each in in_use:
            list_models(each, Listener())
    except ModelUnavailable:
        # The first run meets the same problem, and shows it to the teacher.
        pass
    finally:
        connection.close()


def close_all() -> None:
    with _lock:
        while _open:
            _open.popitem()[1].close()
