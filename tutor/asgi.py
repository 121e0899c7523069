"""The ASGI application: pages over HTTP, and one WebSocket for live updates."""

import os

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application
from django.urls import path

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tutor.settings")
pages = get_asgi_application()

# These import models, so Django must be set up first.
from channels.auth import AuthMiddlewareStack  # noqa: E402

from tutor.pages.bodies import limit_bodies  # noqa: E402
from tutor.pages.consumers import LiveConsumer  # noqa: E402

sockets = URLRouter([path("live/", LiveConsumer.as_asgi())])  # type: ignore[arg-type,list-item]
application = ProtocolTypeRouter({"http": limit_bodies(pages), "websocket": AuthMiddlewareStack(sockets)})
