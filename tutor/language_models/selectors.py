from dataclasses import dataclass, replace
from pathlib import Path

from django.utils.crypto import salted_hmac

from progressive.backends.config import ModelConfig
from tutor.language_models.models import Adapter, ModelChoice, ModelReport, Purpose, Source


def choice_for(purpose: Purpose) -> ModelChoice:
    default = Source.LOCAL if purpose is Purpose.SOLVING else Source.SAME
    return ModelChoice.objects.filter(purpose=purpose).first() or ModelChoice(purpose=purpose, source=default)


def variables_for(purpose: str) -> ModelConfig:
    """The stronger model is there to differ from the others, so the variables do not set it."""
    return ModelConfig() if purpose == Purpose.STRONGER else ModelConfig.from_environment()


def config_for(purpose: Purpose) -> ModelConfig:
    """An adapter has learnt to write programs, so the tutoring model never gets it."""
    config = plain_config(purpose)
    return adapted(stack[0]) if purpose is Purpose.SOLVING and (stack := _activated(config)) else config


def adapted(adapter: Adapter) -> ModelConfig:
    return ModelConfig(adapter.model, adapter=str(adapter.folder))


def activated_adapters() -> list[Adapter]:
    """Of the solving model: the one in use, and then those that rolling back would uncover."""
    return _activated(plain_config(Purpose.SOLVING))


def _activated(config: ModelConfig) -> list[Adapter]:
    every = [] if config.uses_server else list(Adapter.objects.exclude(activated=None).order_by("-activated"))
    name = local_name(config) if every else ""
    return [adapter for adapter in every if adapter.model == name]


def local_name(config: ModelConfig) -> str:
    """Empty for a server, and for the default until it has been loaded."""
    return "" if config.uses_server else config.name or _report(config).name


def plain_config(purpose: Purpose) -> ModelConfig:
    """With no adapter."""
    choice = choice_for(purpose)
    if choice.source == Source.SAME:
        return plain_config(Purpose.SOLVING)
    variables = variables_for(purpose)
    if not variables.uses_server:
        return ModelConfig(variables.name or choice.name, choice.base_url, choice.api_key)
    # A name chosen for another server, or for a local model, would mean nothing on this one.
    same_server = choice.source == Source.SERVER and choice.base_url == variables.base_url
    return replace(variables, name=variables.name or (choice.name if same_server else ""))


def fingerprint(config: ModelConfig) -> str:
    return salted_hmac(
        __name__, repr((config.name, config.base_url, config.api_key)), algorithm="sha256"
    ).hexdigest()


@dataclass(frozen=True)
class ModelInUse:
    """For pages: holds no key. `name` is empty where the default has not been settled yet."""

    name: str
    on_server: bool
    report: ModelReport
    adapter: str


def model_in_use(purpose: Purpose) -> ModelInUse:
    config = config_for(purpose)
    report, adapter = _report(config), Path(config.adapter).name
    return ModelInUse(report.name or config.expected_name, config.uses_server, report, adapter)


def _report(config: ModelConfig) -> ModelReport:
    return ModelReport.objects.filter(fingerprint=fingerprint(config)).first() or ModelReport()
