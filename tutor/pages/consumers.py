import asyncio
from typing import Any
from urllib.parse import urlsplit

from channels.generic.websocket import AsyncJsonWebsocketConsumer

from tutor.pages import live

# The layer forgets a group's members after a day. Closing with 1012 makes the page reconnect and rejoin.
_LIFETIME_SECONDS = 12 * 3600
_RECONNECT = 1012


class LiveConsumer(AsyncJsonWebsocketConsumer):
    """Updates go out; writes come over HTTP, so whatever is received is ignored."""

    expiry: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        user: Any = self.scope["user"]
        if not (user.is_authenticated and self._from_our_own_page()):
            await self.close()
            return
        live.server.loop = asyncio.get_running_loop()
        self.groups = [live.audience(user.pk)]
        if not user.is_student:
            self.groups.append(live.TEACHERS)
        if user.is_administrator:
            self.groups.append(live.ADMINISTRATORS)
        for group in self.groups:
            await self.channel_layer.group_add(group, self.channel_name)
        await self.accept()
        self.expiry = asyncio.create_task(self._expire())

    async def disconnect(self, code: int) -> None:
        if self.expiry:
            self.expiry.cancel()

    async def receive(
        self, text_data: str | None = None, bytes_data: bytes | None = None, **kwargs: Any
    ) -> None:
        pass

    async def update(self, event: dict[str, Any]) -> None:
        await self.send_json(event["update"])

    async def _expire(self) -> None:
        await asyncio.sleep(_LIFETIME_SECONDS)
        await self.close(_RECONNECT)

    def _from_our_own_page(self) -> bool:
        headers = {name: value.decode("latin-1") for name, value in self.scope["headers"]}
        return urlsplit(headers.get(b"origin", "")).netloc == headers.get(b"host")
