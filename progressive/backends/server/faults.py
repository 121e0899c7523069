"""Turn what went wrong with a server into words for a teacher, and say whether to try again."""

import math
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2
import openai

from progressive.backends.server.answer import BrokenAnswer, error_text

FAULTS = (openai.OpenAIError, httpx2.HTTPError, BrokenAnswer, TimeoutError)
_CHECK_ADDRESS = "Check in Settings that the address is right (it usually ends in /v1)"
_LONGEST_QUOTE = 300
_BAD_KEY = re.compile(r"api key (not valid|expired)|valid api key", re.I)
_RETIRED = re.compile(
    r"(has been|was) (deprecated|retired|decommissioned|shut down)|no longer available", re.I
)


@dataclass(frozen=True)
class Fault:
    """`what` completes "The model server ...". A passing fault is worth another try."""

    what: str
    advice: str = ""
    passing: bool = False
    retry_after: float | None = None
    lacks_model: bool = False


def describe(error: Exception, model: str, key: str) -> Fault:
    if isinstance(error, openai.APIStatusError):
        return _describe_status(error, model, key)
    if isinstance(error, TimeoutError | openai.APITimeoutError | httpx2.TimeoutException):
        return Fault("stopped answering", "Check that it is running, then try again.", passing=True)
    if isinstance(error, BrokenAnswer):
        return Fault(_quote(str(error), key), f"{_CHECK_ADDRESS}, then try again.", passing=True)
    if isinstance(error, openai.APIConnectionError):
        return Fault("could not be reached", f"{_CHECK_ADDRESS} and that it is running.", passing=True)
    return Fault("dropped the connection", "Check the network, then try again.", passing=True)


def _describe_status(error: openai.APIStatusError, model: str, key: str) -> Fault:
    status = error.status_code
    words = error_text(error.body)
    said = f" ({_quote(words, key)})" if words and not words.startswith("<") else f" (status {status})"
    if error.code == "content_filter":
        return Fault("blocked the question with its content filter", "Reword the question, then try again.")
    if status == 403 and words.startswith("<"):
        return Fault("is blocked, perhaps by a web filter", "Ask whoever runs your network to allow it.")
    if status == 401 or (status == 400 and _BAD_KEY.search(words)):
        # Its words are left out: servers quote part of the key.
        what = "did not accept the API key" if key else "needs an API key"
        return Fault(what, "Enter a valid key in Settings, or in OPENAI_API_KEY.")
    if status == 402 or "insufficient_quota" in str(error.body):
        return Fault(f"says that the account has no credit left{said}", "Add credit, then try again.")
    if status == 403:
        return Fault(f"refused access{said}", "Check in Settings that the API key may use this model.")
    if status == 429:
        return Fault(f"is limiting requests{said}", "Wait a minute, then try again.", True, _wait(error))
    if status in (408, 409) or status >= 500:
        return Fault(f"is having trouble{said}", "Try again in a few minutes.", True, _wait(error))
    if model and _RETIRED.search(words) and (status in (404, 410) or model in words):
        return Fault(f'has retired the model "{model}"', lacks_model=True)
    if model and re.search(
        r"model.*(not (be )?found|not exist)|(unknown|invalid|no such) model", words, re.I
    ):
        return Fault(
            f'has no model named "{model}". It is mistyped, or was retired or removed{said}', lacks_model=True
        )
    if status in (404, 405):
        return Fault(f"has nothing at that address{said}", f"{_CHECK_ADDRESS}, and the model's name too.")
    if status == 413 or re.search(r"context.(length|size|window)", words, re.I):
        advice = "Shorten the question, or choose a model with a longer context in Settings."
        return Fault(f"found the conversation too long{said}", advice)
    return Fault(f"refused the request{said}", "Check the model's name and the API key in Settings.")


def _quote(words: str, key: str) -> str:
    if key:  # A key of a few letters, such as "x", is hidden only where it is a whole word.
        words = re.sub(re.escape(key) if len(key) > 4 else rf"\b{re.escape(key)}\b", "[key]", words)
    return re.sub(r"\bsk-[\w*-]+", "[key]", words)[:_LONGEST_QUOTE].rstrip(".")


def _wait(error: openai.APIStatusError) -> float | None:
    """Retry-After holds seconds or a date. Gemini gives the seconds in the body."""
    header = error.response.headers.get("retry-after") or _retry_delay(error.body)
    try:
        seconds = float(header)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(header).timestamp() - time.time()
        except ValueError:
            return None
    return max(seconds, 0.0) if math.isfinite(seconds) else None


def _retry_delay(body: Any) -> str:
    with suppress(TypeError, LookupError, AttributeError):
        details = (body[0]["error"] if isinstance(body, list) else body)["details"]
        return "".join(detail.get("retryDelay", "") for detail in details).removesuffix("s")
    return ""
