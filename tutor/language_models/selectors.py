from dataclasses import dataclass, replace

from django.utils.crypto import salted_hmac

from progressive.backends.config import ModelConfig
from tutor.language_models.models import ModelChoice, ModelReport, Purpose, Source


def choice_for(purpose: Purpose) -> ModelChoice:
    default = Source.LOCAL if purpose is Purpose.SOLVING else Source.SAME
    return ModelChoice.objects.filter(purpose=purpose).first() or ModelChoice(purpose=purpose, source=default)


def config_for(purpose: Purpose) -> ModelConfig:
    choice = choice_for(purpose)
    if choice.source == Source.SAME:
        return config_for(Purpose.SOLVING)
    variables = ModelConfig.from_environment()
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


def model_in_use(purpose: Purpose) -> ModelInUse:
    config = config_for(purpose)
    report = ModelReport.objects.filter(fingerprint=fingerprint(config)).first() or ModelReport()
    return ModelInUse(report.name or config.expected_name, config.uses_server, report)
