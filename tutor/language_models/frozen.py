"""Keeps a piece of work on the model that it began with, so that a score never mixes two models."""

from dataclasses import replace
from typing import Protocol

from django.utils.translation import gettext as _

from progressive.backends.base import Backend, Listener, ModelUnavailable
from tutor.language_models import backends
from tutor.language_models.models import Purpose
from tutor.language_models.selectors import config_for
from tutor.usage.meter import TO_THE_SCHOOL, Charge


class Work(Protocol):
    """All three are empty until it has used a model. `server` stays empty for a local one."""

    model: str
    engine: str
    server: str


def backend_for(work: Work, listener: Listener, advice: str, charge: Charge = TO_THE_SCHOOL) -> Backend:
    """The model that it began with, or else the solving model in use. Notes it on the work, unsaved."""
    config = config_for(Purpose.SOLVING)
    server = config.base_url or ("OpenAI" if config.uses_server else "")
    if not work.model or work.server == server:
        if work.model and config.uses_server:
            config = replace(config, name=work.model)
        backend, info = backends.prepare(config, listener, charge)
        if work.model in {"", info.name}:
            work.model, work.engine, work.server = info.name, info.engine, server
            return backend
    problem = _("This began with %s, which is no longer the model in use.") % work.model
    raise ModelUnavailable(f"{problem} {advice}")
