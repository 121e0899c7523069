"""A page's WebSocket, through the whole ASGI application, for tests that are not themselves asynchronous."""

import asyncio
import json
import threading
from concurrent.futures import FIRST_COMPLETED, wait
from functools import cache

from asgiref.sync import sync_to_async
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import connections

from tutor import asgi
from tutor.accounts.models import User
from tutor.pages import live, owners


@cache
def _loop():
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _wait_for(work):
    return asyncio.run_coroutine_threadsafe(work, _loop()).result(60)


def _mark_of(client):
    cookie = client.cookies.get(settings.SESSION_COOKIE_NAME)
    user = User.objects.filter(pk=SessionStore(cookie and cookie.value).get(SESSION_KEY)).first()
    return owners.mark_of(user) if user else ""


class Socket:
    """It has the cookies of a test client, and is on a page of that client's user unless `owner` says."""

    def __init__(self, client, path="live/", origin="http://localhost:8000", owner=None):
        cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in client.cookies.items())
        headers = {"host": "localhost:8000", "origin": origin, "cookie": cookies}
        pairs = [(name.encode(), value.encode()) for name, value in headers.items() if value]
        query = f"owner={_mark_of(client) if owner is None else owner}".encode()
        self._scope = {"type": "websocket", "path": f"/{path}", "query_string": query, "headers": pairs}
        self._to_server, self._from_server = asyncio.Queue(), asyncio.Queue()

    def __enter__(self):
        serving = asgi.application(self._scope, self._to_server.get, self._from_server.put)
        self._served = asyncio.run_coroutine_threadsafe(serving, _loop())
        _wait_for(self._to_server.put({"type": "websocket.connect"}))
        self.accepted = self._next()["type"] == "websocket.accept"
        return self

    def __exit__(self, *exception):
        _wait_for(self._to_server.put({"type": "websocket.disconnect", "code": 1000}))
        self._served.result(60)
        _wait_for(sync_to_async(connections.close_all)())

    def receive(self):
        """The next update, or else the reason with which the server closed the socket."""
        message = self._next()
        return json.loads(message["text"]) if "text" in message else message.get("reason", "")

    def until_closed(self):
        while isinstance(received := self.receive(), dict):
            pass
        return received

    def heard(self, user):
        """The topics that have come so far. The socket must still be open."""
        live.announce(live.audience(user.pk), "the end")
        topics = []
        while (update := self.receive()) != {"topics": ["the end"]}:
            assert isinstance(update, dict), "The socket was closed."
            topics += update.get("topics", ())
        return topics

    def _next(self):
        message = asyncio.run_coroutine_threadsafe(self._from_server.get(), _loop())
        wait([message, self._served], 60, FIRST_COMPLETED)
        if self._served.done():
            self._served.result()
        return message.result(1)
