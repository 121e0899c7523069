"""Tests a model by asking it for a few words."""

from django.utils.translation import gettext as _

from progressive.backends.base import Listener, Message, Request
from progressive.backends.config import ModelConfig
from progressive.prompts import phrase
from tutor.language_models import backends
from tutor.usage.meter import Charge
from tutor.usage.models import Activity


def try_model(config: ModelConfig, listener: Listener) -> str:
    """A sentence that reports success. Raises `ModelUnavailable` otherwise."""
    backend, info = backends.prepare(config, listener, Charge(None, Activity.TESTING))
    reply = backend.generate(Request((Message("user", phrase("greeting")),), max_tokens=16), listener)
    return _("%(model)s answered in %(seconds).1f s.") % {"model": info.name, "seconds": reply.seconds}
