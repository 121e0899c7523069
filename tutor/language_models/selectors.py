from dataclasses import dataclass, replace
from pathlib import Path

from django.utils.crypto import salted_hmac

from progressive.backends.addresses import host_of, is_on_this_computer, is_openai, same_server
from progressive.backends.config import ModelConfig
from progressive.backends.defaults import LOCAL_MODEL
from progressive.backends.server.offers import Offer, best_first
from progressive.records import from_json
from tutor.language_models import fitting
from tutor.language_models.models import Adapter, LocalModel, ModelChoice, ModelReport, Purpose, Source


def choice_for(purpose: Purpose) -> ModelChoice:
    default = Source.LOCAL if purpose is Purpose.SOLVING else Source.SAME
    return ModelChoice.objects.filter(purpose=purpose).first() or ModelChoice(purpose=purpose, source=default)


def variables_for(purpose: str) -> ModelConfig:
    """The stronger model is there to differ from the others, so the variables do not set it."""
    return ModelConfig() if purpose == Purpose.STRONGER else ModelConfig.from_environment()


def variable_in_charge() -> str:
    """The variable that rules out choosing a local solving model in Settings, if one does."""
    variables = variables_for(Purpose.SOLVING)
    return "OPENAI_BASE_URL" if variables.base_url else "PROGTUTOR_MODEL" if variables.name else ""


def is_chosen_by_variables() -> bool:
    key_chooses = variables_for(Purpose.SOLVING).api_key and not choice_for(Purpose.SOLVING).pk
    return bool(variable_in_charge() or key_chooses)


def local_model() -> str:
    """The one that an empty name stands for."""
    return LocalModel.objects.values_list("name", flat=True).first() or LOCAL_MODEL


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
    if config.uses_server:
        return []
    return list(Adapter.objects.filter(model=config.name).exclude(activated=None).order_by("-activated"))


def local_name(config: ModelConfig) -> str:
    """Empty for a server."""
    return "" if config.uses_server else config.name


def plain_config(purpose: Purpose) -> ModelConfig:
    """With no adapter. A local model always has its name."""
    config = _chosen(purpose)
    return config if config.name or config.uses_server else replace(config, name=local_model())


def _chosen(purpose: Purpose) -> ModelConfig:
    choice = choice_for(purpose)
    if choice.source == Source.SAME:
        return _chosen(Purpose.SOLVING)
    variables = variables_for(purpose)
    # A key alone may have been set for another program, so it chooses a server only while no one else has.
    if variables.base_url or (variables.api_key and not choice.pk):
        address = variables.base_url
    else:
        address = choice.base_url
        if choice.source == Source.LOCAL or not is_openai(address):
            return ModelConfig(variables.name or choice.name, address, choice.api_key)
    # A name or a key that was saved for another server, or a local model's name, has no place on this one.
    is_saved = choice.source == Source.SERVER and same_server(choice.base_url, address)
    name, key = (choice.name, choice.api_key) if is_saved else ("", "")
    key = (variables.api_key or key) if variables.base_url else (key or variables.api_key)
    return ModelConfig(variables.name or name, address, key)


def fingerprint(config: ModelConfig) -> str:
    """What is known of a server's default model does not hold for a later default."""
    return salted_hmac(
        __name__, repr((config.expected_name, config.base_url, config.api_key)), algorithm="sha256"
    ).hexdigest()


@dataclass(frozen=True)
class ModelInUse:
    """For pages: holds no key. `name` is empty until a server has said which model it has.

    `server` is where text is sent: "OpenAI" or a host, and empty for a local model.
    """

    name: str
    server: str
    stays_here: bool
    report: ModelReport
    adapter: str

    @property
    def on_server(self) -> bool:
        return bool(self.server)

    @property
    def obstacle(self) -> str:
        return "" if self.on_server else fitting.obstacle()

    @property
    def offers(self) -> list[Offer]:
        return best_first(self._listed)

    @property
    def ending(self) -> Offer | None:
        """The server's entry for it, if that gives a day for shutting it down."""
        return next((offer for offer in self._listed if offer.name == self.name and offer.shutdown), None)

    @property
    def _listed(self) -> tuple[Offer, ...]:
        return tuple(from_json(Offer, offer) for offer in self.report.offers)


def model_in_use(purpose: Purpose) -> ModelInUse:
    config = config_for(purpose)
    report, adapter = report_of(config), Path(config.adapter).name
    server = "OpenAI" if is_openai(config.base_url) else host_of(config.base_url) or "?"
    stays_here = not config.uses_server or is_on_this_computer(config.base_url)
    name = report.name or config.expected_name
    return ModelInUse(name, server if config.uses_server else "", stays_here, report, adapter)


def report_of(config: ModelConfig) -> ModelReport:
    return ModelReport.objects.filter(fingerprint=fingerprint(config)).first() or ModelReport()
