"""A model behind an OpenAI-compatible server.

Requests run on an event loop in a thread of ours, because only there can a stalled read be cancelled.
Listeners are called in the caller's own thread, where they may use a database.
"""

import asyncio
import concurrent.futures
import queue
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlsplit

import httpx2
import openai

from progressive.backends import addresses
from progressive.backends.base import (
    Cancelled,
    Listener,
    ModelInfo,
    ModelUnavailable,
    Progress,
    Reply,
    Request,
)
from progressive.backends.defaults import server_model
from progressive.backends.server.answer import Answer, BrokenAnswer, events
from progressive.backends.server.client import open_client
from progressive.backends.server.dialect import Dialect, join
from progressive.backends.server.faults import FAULTS, Fault, describe
from progressive.backends.server.offers import ModelGone, Offer, offers_in

T = TypeVar("T")
Emit = Callable[[str | Progress], None]


@dataclass(frozen=True)
class Patience:
    """In seconds. A server on a CPU may load its model and read the prompt for minutes before it writes."""

    retry_waits: tuple[float, ...] = (0.5, 1.5, 4.0)
    longest_wait: float = 30.0
    connect: float = 10.0
    first_token: float = 300.0
    next_token: float = 60.0


class ServerBackend:
    reply_tokens = 4096

    def __init__(self, name: str, base_url: str, api_key: str, patience: Patience | None = None) -> None:
        self._name = self._given_name = name.strip() or server_model(base_url)
        self._url = addresses.base_url(base_url)
        self._key = api_key.strip()
        self._patience = patience or Patience()
        self._dialect = Dialect.of_model(self._name)
        self._notice = ""
        self._lock = threading.Lock()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._client: openai.AsyncOpenAI | None = None

    def prepare(self, listener: Listener) -> ModelInfo:
        host = self._check_settings()
        if not self._name:
            self._name = self._run(lambda emit: self._retrying(self._find_model, emit), listener)
        return ModelInfo(self._name, f"server at {host}", self._notice)

    def generate(self, request: Request, listener: Listener) -> Reply:
        self.prepare(listener)
        try:
            return self._run(lambda emit: self._retrying(lambda: self._ask(request, emit), emit), listener)
        except ModelUnavailable:
            # The server may have been started again with another model.
            self._name = self._given_name
            raise

    def sample(self, request: Request, count: int, listener: Listener) -> tuple[Reply, ...]:
        # A request each: some servers refuse `n`, and Ollama ignores it.
        return tuple(self.generate(request, listener) for _ in range(count))

    def offers(self, listener: Listener) -> tuple[Offer, ...]:
        """Empty where the server will not say."""
        self._check_settings()
        return self._run(lambda emit: self._offers_if_any(), listener)

    def close(self) -> None:
        with self._lock:
            loop, self._loop = self._loop, None
            if loop:
                asyncio.run_coroutine_threadsafe(self._shut_down(), loop).result()
                loop.call_soon_threadsafe(loop.stop)

    def _check_settings(self) -> str:
        """Return the host, which is the only part of the address that is safe to show."""
        if not addresses.is_web_address(self._url):
            raise ModelUnavailable(
                "The model server's address is not a web address. "
                "In Settings, give one like http://localhost:11434/v1."
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelUnavailable(
                "The API key holds a character that no key has. Paste it again in Settings."
            )
        return urlsplit(self._url).netloc.rpartition("@")[2]

    def _run(self, work: Callable[[Emit], Coroutine[Any, Any, T]], listener: Listener) -> T:
        if listener.cancel.is_set():
            raise Cancelled
        updates: queue.SimpleQueue[str | Progress | None] = queue.SimpleQueue()
        with self._lock:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                threading.Thread(target=_spin, args=(self._loop,), name="model-server", daemon=True).start()
            future = asyncio.run_coroutine_threadsafe(work(updates.put), self._loop)
        future.add_done_callback(lambda _: updates.put(None))
        try:
            while not listener.cancel.is_set():
                try:
                    update = updates.get(timeout=0.05)
                except queue.Empty:
                    continue
                if update is None:
                    return future.result()
                if isinstance(update, Progress):
                    listener.on_progress(update)
                else:
                    listener.on_text(update)
            raise Cancelled
        except concurrent.futures.CancelledError:
            raise ModelUnavailable("The connection to the model server was closed. Try again.") from None
        finally:
            future.cancel()

    async def _shut_down(self) -> None:
        calls = asyncio.all_tasks() - {asyncio.current_task()}
        for call in calls:
            call.cancel()
        await asyncio.gather(*calls, return_exceptions=True)
        if self._client:
            await self._client.close()
            self._client = None
        await asyncio.get_running_loop().shutdown_asyncgens()

    def _sdk(self) -> openai.AsyncOpenAI:
        if self._client is None:
            self._client = open_client(self._url, self._key, self._patience.connect)
        return self._client

    async def _retrying(self, attempt: Callable[[], Awaitable[T]], emit: Emit) -> T:
        waits = list(self._patience.retry_waits)
        stalls = 0
        while True:
            try:
                return await attempt()
            except FAULTS as error:
                fault = describe(error, self._name, self._key)
                stalls += isinstance(error, TimeoutError)  # Each has already cost a long wait.
            if fault.lacks_model:
                raise await self._gone(fault)
            asked = fault.retry_after or 0.0
            if not fault.passing or not waits or stalls > 1 or asked > self._patience.longest_wait:
                raise ModelUnavailable(
                    f"The model server at {self._check_settings()} {fault.what}. {fault.advice}"
                )
            wait = max(waits.pop(0), asked)
            emit(Progress(f"The model server {fault.what}. Trying again in {max(1, round(wait))} s."))
            await asyncio.sleep(wait)

    async def _offers(self) -> tuple[Offer, ...]:
        with suppress(openai.NotFoundError):
            async with (
                asyncio.timeout(self._patience.next_token),
                self._sdk().models.with_streaming_response.list() as response,
            ):
                return offers_in(await response.read())
        return ()

    async def _offers_if_any(self) -> tuple[Offer, ...]:
        with suppress(*FAULTS):
            return await self._offers()
        return ()

    async def _gone(self, fault: Fault) -> ModelGone:
        offers, what = await self._offers_if_any(), fault.what
        if retired := next((each for each in offers if each.name == self._name and each.is_retired), None):
            what = f'retired the model "{self._name}" on {retired.shutdown}'
        return ModelGone(f"The model server at {self._check_settings()} {what}.", offers)

    async def _find_model(self) -> str:
        listed = [offer for offer in await self._offers() if not offer.is_retired]
        if not listed:
            raise ModelUnavailable(
                f"The model server at {self._check_settings()} lists no chat model. Check that its address "
                "ends in /v1, and give the model's name in Settings or in PROGTUTOR_MODEL."
            )
        if len(listed) > 1:
            self._notice = f"No model was named, so this is the first of the server's {len(listed)}."
        self._dialect = self._dialect.after_introduction(listed[0].owner)
        return listed[0].name

    async def _ask(self, request: Request, emit: Emit) -> Reply:
        started = time.monotonic()
        dialect = self._dialect
        while True:
            try:
                answer = await self._read(dialect, request, emit)
                break
            except (openai.BadRequestError, openai.UnprocessableEntityError) as refusal:
                plainer = dialect.after_refusal(str(refusal.body), request)
                if plainer is None or refusal.code == "content_filter":
                    raise
                dialect = plainer
        if not answer.complete:
            raise BrokenAnswer("broke off its reply" if answer.text else "sent no reply")
        # Kept only now that it has worked, so that a misread refusal teaches nothing.
        self._dialect = learnt = dialect.after_reply(answer, request)
        if learnt.cut_prompt(answer, request):
            raise ModelUnavailable(
                f"Ollama read only {answer.prompt_tokens:,} tokens of the conversation, and dropped the "
                "rest. Set its context length (OLLAMA_CONTEXT_LENGTH) to 16384 or more, then try again."
            )
        if answer.finish_reason == "length" and learnt.reasons and not dialect.reasons:
            # Reasoning that we had left no room for used up the limit.
            return await self._ask(request, emit)
        if answer.finish_reason == "content_filter" and not answer.refusal:
            raise ModelUnavailable(
                "The model server's content filter blocked the reply. Reword the question, then try again."
            )
        return Reply(
            text=join(request.prefix, answer.text),
            cut_off=answer.finish_reason == "length",
            prompt_tokens=answer.prompt_tokens,
            reply_tokens=answer.reply_tokens,
            seconds=time.monotonic() - started,
        )

    async def _read(self, dialect: Dialect, request: Request, emit: Emit) -> Answer:
        body = dialect.body(request, request.max_tokens or self.reply_tokens)
        create = self._sdk().chat.completions.with_streaming_response.create
        answer = Answer(opens_in_reasoning=bool(dialect.opens_reasoning) and not request.prefix)
        try:
            async with (
                asyncio.timeout(self._patience.first_token) as deadline,
                create(model=self._name, **body) as response,
            ):
                async for data in events(response.iter_bytes()):
                    shown, reasoned = answer.text, answer.reasoned
                    answer.add(data)
                    if answer.reasoned and not reasoned:
                        emit(Progress("The model is thinking."))
                    if answer.text != shown:
                        emit(join(request.prefix, answer.text))
                    if answer.closed:
                        break
                    if answer.text or answer.reasoned:
                        # After the finish reason only the token counts are still to come.
                        wait = min(self._patience.next_token, 2.0 if answer.finish_reason else 1e9)
                        deadline.reschedule(asyncio.get_running_loop().time() + wait)
                answer.fingerprint += " " + response.headers.get("server", "")
        except (TimeoutError, httpx2.HTTPError, openai.APIConnectionError):
            if not answer.finish_reason:
                raise
        return answer


def _spin(loop: asyncio.AbstractEventLoop) -> None:
    loop.run_forever()
    loop.close()
