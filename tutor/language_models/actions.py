from django.db import transaction

from progressive.backends.base import ModelInfo
from progressive.backends.config import ModelConfig
from progressive.backends.server.offers import Offer
from progressive.records import to_json
from tutor.accounts.models import User
from tutor.accounts.selectors import require_administrator
from tutor.jobs import actions as jobs
from tutor.language_models import selectors
from tutor.language_models.models import ModelChoice, ModelReport, Purpose, Source
from tutor.pages import live

TEST_TASK = "model-test"
TOPIC = "model"


@transaction.atomic
def choose_model(user: User, purpose: Purpose, source: Source, config: ModelConfig) -> ModelChoice:
    require_administrator(user)
    chosen = {"source": source, "name": config.name, "base_url": config.base_url, "api_key": config.api_key}
    choice, _created = ModelChoice.objects.update_or_create(purpose=purpose, defaults=chosen)
    jobs.cancel(TEST_TASK, choice.pk)
    live.announce(live.TEACHERS, TOPIC)
    return choice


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
        _report(config, **seen)


def _report(config: ModelConfig, **fields: object) -> None:
    ModelReport.objects.update_or_create(fingerprint=selectors.fingerprint(config), defaults=fields)
    live.announce(live.TEACHERS, TOPIC)
