"""Tells open pages what changed. `static/pages/live.js` is the other end.

An update names a topic, and the page fetches the parts that show it, so it ends up equal to a fresh load.
Only text that is still streaming travels in the update itself.
"""

import asyncio
import hashlib
from dataclasses import dataclass
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction

TEACHERS = "teachers"
ADMINISTRATORS = "administrators"
SIGNED_OUT = "signed-out"


@dataclass
class _Server:
    loop: asyncio.AbstractEventLoop | None = None


server = _Server()


def audience(user_id: int | None) -> str:
    """The pages of one user. What has no owner belongs to the administrators."""
    return ADMINISTRATORS if user_id is None else f"user.{user_id}"


def session(session_key: str) -> str:
    """The pages of one browser. The key itself would let in whoever read the group's name."""
    return f"session.{hashlib.sha256(session_key.encode()).hexdigest()}"


def disconnect(group: str, *, signed_out: bool = False) -> None:
    """Close the group's sockets. Pages that may still connect do so, and fetch all their parts again."""
    transaction.on_commit(lambda: _send(group, {"close": SIGNED_OUT if signed_out else ""}))


def announce(group: str, *topics: str) -> None:
    transaction.on_commit(lambda: _send(group, {"topics": topics}))


def replace(group: str, element_id: str, html: str) -> None:
    _send(group, {"element": element_id, "html": html})


def _send(group: str, update: dict[str, object]) -> None:
    layer: Any = get_channel_layer()
    message = {"type": "update", "update": update}
    if settings.REDIS_URL:
        layer.post(group, message)
    elif (loop := server.loop) and loop.is_running():
        # The in-memory layer's queues belong to the server's loop: a send from another thread would wait
        # until something else woke that loop. Until a page has connected there is no one to tell.
        asyncio.run_coroutine_threadsafe(layer.group_send(group, message), loop)
