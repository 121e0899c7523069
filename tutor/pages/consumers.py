import asyncio
from contextlib import suppress
from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error as DatabaseError
from django.http import HttpRequest, QueryDict

from tutor.pages import live, owners

# The page reconnects after this code. It then gets in only if it still may.
_RECONNECT = 1012
# A session can also run out, and an order to close can be lost with Redis, which then forgets its groups too.
RECHECK_SECONDS = 30.0


class LiveConsumer(AsyncJsonWebsocketConsumer):
    """Updates go out; writes come over HTTP, so whatever is received is ignored."""

    watch: asyncio.Task[None] | None = None
    closed = False

    async def connect(self) -> None:
        user: Any = self.scope["user"]
        if not (user.is_authenticated and self._from_our_own_page() and self._from_page_of(user)):
            await self.close()
            return
        live.server.loop = asyncio.get_running_loop()
        self.groups = self._groups_of(user)
        try:
            await self._join_groups()
        except Exception:  # Redis is away. The page keeps trying.
            await self.close()
            return
        # They may have signed out before there was a group in which to hear of it.
        if not await self._still_allowed():
            await self.close()
            return
        await self.accept()
        self.watch = asyncio.create_task(self._watch())

    async def disconnect(self, code: int) -> None:
        if self.watch:
            self.watch.cancel()

    async def receive(
        self, text_data: str | None = None, bytes_data: bytes | None = None, **kwargs: Any
    ) -> None:
        pass

    async def close(self, code: int | bool | None = None, reason: str | None = None) -> None:
        if not self.closed:
            self.closed = True
            await super().close(code, reason)

    async def update(self, event: dict[str, Any]) -> None:
        update = event["update"]
        if "close" in update:
            await self.close(_RECONNECT, update["close"])
        elif not self.closed:
            await self.send_json(update)

    async def _watch(self) -> None:
        reason = ""
        try:
            while not reason:
                await asyncio.sleep(RECHECK_SECONDS)
                await self._join_groups()
                with suppress(DatabaseError):
                    reason = "" if await self._still_allowed() else live.SIGNED_OUT
        except Exception:  # The layer's errors depend on the layer. Connecting again starts afresh.
            pass
        await self.close(_RECONNECT, reason)

    async def _join_groups(self) -> None:
        for group in self.groups or ():
            await self.channel_layer.group_add(group, self.channel_name)

    def _groups_of(self, user: Any) -> list[str]:
        groups = [live.audience(user.pk), live.session(self.scope["session"].session_key or "")]
        if not user.is_student:
            groups.append(live.TEACHERS)
        if user.is_administrator:
            groups.append(live.ADMINISTRATORS)
        return groups

    @database_sync_to_async
    def _still_allowed(self) -> bool:
        """As a page's request would be, with the session read afresh."""
        request = HttpRequest()
        request.session = SessionStore(self.scope["session"].session_key)
        user = get_user(request)
        return user.is_authenticated and self._groups_of(user) == self.groups

    def _from_our_own_page(self) -> bool:
        headers = dict(self.scope["headers"])
        host = headers.get(b"host", b"")
        return bool(host) and headers.get(b"origin") in {b"http://" + host, b"https://" + host}

    def _from_page_of(self, user: Any) -> bool:
        return QueryDict(self.scope.get("query_string", b"")).get("owner") == owners.mark_of(user)
