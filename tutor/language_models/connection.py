"""Tests a model by asking it for a few words."""

from django.utils.translation import gettext as _

from progressive.backends.base import Listener, Message, ModelUnavailable, Request
from progressive.backends.config import ModelConfig
from progressive.prompts import phrase
from progressive.reasoning import without_reasoning
from tutor.language_models import backends
from tutor.usage.meter import Charge
from tutor.usage.models import Activity


def try_model(config: ModelConfig, listener: Listener) -> str:
    """A sentence that reports success. Raises `ModelUnavailable` otherwise."""
    backend, info = backends.prepare(config, listener, Charge(None, Activity.TESTING))
    # A server gets room to finish, since its model may reason first.
    request = Request((Message("user", phrase("greeting")),), max_tokens=None if config.uses_server else 16)
    reply = backend.generate(request, listener)
    if config.uses_server and not without_reasoning(reply.text):
        raise ModelUnavailable(_("%s sent an empty reply. Choose another model in Settings.") % info.name)
    return _("%(model)s answered in %(seconds).1f s.") % {"model": info.name, "seconds": reply.seconds}
