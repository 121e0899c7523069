from django.db import transaction
from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from progressive.backends.base import ModelInfo
from progressive.backends.config import ModelConfig
from progressive.backends.defaults import LOCAL_MODEL
from progressive.backends.measured import MEASURED
from progressive.backends.server.offers import Offer
from progressive.records import to_json
from tutor.accounts.models import User
from tutor.accounts.selectors import require_administrator
from tutor.jobs import actions as jobs
from tutor.language_models import fitting, selectors
from tutor.language_models.models import LocalModel, ModelChoice, ModelReport, Purpose, Source
from tutor.pages import live

TEST_TASK = "model-test"
TOPIC = "model"


@transaction.atomic
def choose_model(user: User, purpose: Purpose, source: Source, config: ModelConfig) -> ModelChoice:
    require_administrator(user)
    before = selectors.config_for(purpose)
    chosen = {"source": source, "name": config.name, "base_url": config.base_url, "api_key": config.api_key}
    choice, _created = ModelChoice.objects.update_or_create(purpose=purpose, defaults=chosen)
    if selectors.config_for(purpose) != before:
        jobs.cancel(TEST_TASK, choice.pk)
    live.announce(live.TEACHERS, TOPIC)
    return choice


@transaction.atomic
def use_local_model(user: User, name: str) -> None:
    """Make a measured model the solving model, and start to get it ready."""
    require_administrator(user)
    if name not in MEASURED:
        raise Refusal(_("That is not one of the measured models. Type its name under Solving model."))
    if variable := selectors.variable_in_charge():
        raise Refusal(_("The variable %s chooses the model. Start ProgTutor without it first.") % variable)
    if reason := fitting.obstacle():
        raise Refusal(reason)
    if name != selectors.local_model():
        jobs.cancel(TEST_TASK, selectors.choice_for(Purpose.SOLVING).pk or 0)
    LocalModel.objects.all().delete()
    LocalModel.objects.create(name=name, recommended=LOCAL_MODEL)
    start_test(user, choose_model(user, Purpose.SOLVING, Source.LOCAL, ModelConfig()))


@transaction.atomic
def keep_local_model(user: User) -> None:
    """Stop recommending today's default."""
    require_administrator(user)
    LocalModel.objects.update(recommended=LOCAL_MODEL)
    live.announce(live.TEACHERS, TOPIC)


@transaction.atomic
def start_test(user: User, choice: ModelChoice) -> None:
    require_administrator(user)
    record_test(selectors.config_for(Purpose(choice.purpose)), passed=None, result="")
    jobs.enqueue(TEST_TASK, choice.pk)


@transaction.atomic
def stop_test(user: User, purpose: Purpose) -> None:
    require_administrator(user)
    jobs.cancel(TEST_TASK, selectors.choice_for(purpose).pk or 0)
    live.announce(live.TEACHERS, TOPIC)


def record_test(config: ModelConfig, *, passed: bool | None, result: str) -> None:
    _report(config, passed=passed, result=result)


def record_offers(config: ModelConfig, offers: tuple[Offer, ...]) -> None:
    """A server that is down lists nothing, and what it said before still holds."""
    if offers:
        _report(config, offers=[*map(to_json, offers)])


def record_model(config: ModelConfig, info: ModelInfo) -> None:
    seen = {"name": info.name, "engine": info.engine, "notice": info.notice}
    if not ModelReport.objects.filter(fingerprint=selectors.fingerprint(config), **seen).exists():
        with transaction.atomic():
            if selectors.local_name(config) == LOCAL_MODEL and not LocalModel.objects.exists():
                LocalModel.objects.create(name=LOCAL_MODEL, recommended=LOCAL_MODEL)
            _report(config, **seen)


def _report(config: ModelConfig, **fields: object) -> None:
    ModelReport.objects.update_or_create(fingerprint=selectors.fingerprint(config), defaults=fields)
    live.announce(live.TEACHERS, TOPIC)
