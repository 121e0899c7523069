"""Keeps a piece of work on the model that it began with, so that a score never mixes two models."""

from dataclasses import replace
from pathlib import Path
from typing import Protocol

from django.utils.translation import gettext as _

from progressive.backends.addresses import same_server
from progressive.backends.base import Backend, Listener, ModelUnavailable
from progressive.backends.config import ModelConfig
from progressive.loop import Rules
from tutor import data_folder
from tutor.language_models import backends
from tutor.language_models.models import Adapter, Purpose
from tutor.language_models.selectors import adapted, config_for, local_name, plain_config
from tutor.usage.meter import TO_THE_SCHOOL, Charge

_OPENAI = "OpenAI"


class Work(Protocol):
    """All are empty until it has used a model. `server` stays empty for a local one."""

    model: str
    engine: str
    server: str
    adapter: str


def backend_for(work: Work, listener: Listener, advice: str, charge: Charge = TO_THE_SCHOOL) -> Backend:
    """The model that it began with, or else the solving model in use. Notes it on the work, unsaved."""
    config = _as_begun(work, advice) if work.model else config_for(Purpose.SOLVING)
    server = config.base_url or (_OPENAI if config.uses_server else "")
    if not work.model or _is_same(work.server, server):
        if_gone = ""
        if work.model and config.uses_server:
            if_gone = _(
                "Work stays on the model that it began with. Choose another in Settings, and start again."
            )
            if config.expected_name != work.model:
                config = replace(config, name=work.model)
                if_gone = _(
                    "Work stays on the model that it began with. Start again to use the one in Settings."
                )
        backend, info = backends.prepare(config, listener, charge, if_gone)
        if work.model in {"", info.name}:
            work.model, work.engine, work.server = info.name, info.engine, server
            work.adapter = info.adapter
            return backend
    problem = _("This began with %s, which is no longer the model in use.") % work.model
    raise ModelUnavailable(f"{problem} {advice}")


def _is_same(begun: str, server: str) -> bool:
    first, second = ("" if name == _OPENAI else name for name in (begun, server))
    return same_server(first, second) if begun and server else begun == server


def rules_here(rules: Rules) -> Rules:
    """The work may have begun on another machine, whose data folder is elsewhere."""
    named, own = Path(rules.verifier), data_folder.verifier()
    moved = named.name == own.name and not named.exists()
    return replace(rules, verifier=str(own)) if moved else rules


def _as_begun(work: Work, advice: str) -> ModelConfig:
    """The solving model with the work's own adapter, or with none, whichever is active by now."""
    config = plain_config(Purpose.SOLVING)
    if not work.adapter or local_name(config) != work.model:
        return config
    if adapter := Adapter.objects.filter(name=work.adapter).first():
        return adapted(adapter)
    problem = _("This began with the adapter %s, which is no longer here.") % work.adapter
    raise ModelUnavailable(f"{problem} {advice}")
