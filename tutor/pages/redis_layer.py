"""Live updates between processes. Redis holds nothing that matters, so an outage only makes pages late."""

import asyncio
import atexit
import logging
import threading
import time
from collections import deque
from contextlib import suppress
from typing import Any

from channels_redis.core import RedisChannelLayer  # type: ignore[import-untyped]
from redis import RedisError

logger = logging.getLogger(__name__)
_OUTAGE = (RedisError, OSError)
_RETRY_SECONDS = 0.5
_MOST_UNSENT = 10_000
_FLUSH_SECONDS = 1.0


class RedisLayer(RedisChannelLayer):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._unsent: deque[tuple[str, dict[str, Any]]] = deque(maxlen=_MOST_UNSENT)
        self._posted = threading.Event()
        self._idle = False
        threading.Thread(target=self._send_all, name="live-updates", daemon=True).start()
        atexit.register(self._flush)

    def post(self, group: str, message: dict[str, Any]) -> None:
        """From any thread, without waiting. Messages go in order, once Redis can be reached."""
        self._unsent.append((group, message))
        self._posted.set()

    async def receive_single(self, channel: str) -> Any:
        try:
            return await super().receive_single(channel)
        except _OUTAGE:
            # Redis may have forgotten its groups. Every page connects again, and fetches what it missed.
            await asyncio.sleep(_RETRY_SECONDS)
            return list(self.receive_buffer), {"type": "update", "update": {"close": ""}}

    async def group_discard(self, group: str, channel: str) -> None:
        with suppress(*_OUTAGE):
            await super().group_discard(group, channel)

    def _send_all(self) -> None:
        loop, reachable = asyncio.new_event_loop(), True
        while self._posted.wait():
            self._idle = False
            self._posted.clear()
            while self._unsent:
                group, message = self._unsent.popleft()
                try:
                    loop.run_until_complete(self.group_send(group, message))
                    reachable = True
                except Exception as error:  # This is the process's only sender, so nothing may end it.
                    if reachable:
                        logger.warning("Live updates cannot reach Redis: %s", type(error).__name__)
                    reachable = False
                    # Text that is still streaming is out of date by the next try.
                    if isinstance(error, _OUTAGE) and "html" not in message["update"]:
                        self._unsent.appendleft((group, message))
                        time.sleep(_RETRY_SECONDS)
            self._idle = True

    def _flush(self) -> None:
        """A command's last updates would otherwise end with its process."""
        deadline = time.monotonic() + _FLUSH_SECONDS
        self._posted.set()
        while (self._unsent or not self._idle) and time.monotonic() < deadline:
            time.sleep(0.01)
