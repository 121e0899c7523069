"""The log: a JSON object on each line of standard error, with no secrets and nothing that anyone typed.

What could hold either is left out by its kind, not searched for: an exception's message, a request's path
and query, and whatever a library adds to the opening words of its message. In our own calls to a logger,
the text and any argument that is a string are trusted, so they must hold neither.
"""

import json
import logging
import logging.config
import re
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any

from django.http import HttpRequest, HttpResponse

_OURS = ("tutor", "notebooks_app", "progressive")
_OPENING_WORDS = re.compile(r"[A-Za-z_ ,]{0,80}")
_METHODS = {"GET", "HEAD", "POST"}
_FACTS = ("method", "route", "status", "ms", "user")
_CODES = ("errno", "sqlstate", "sqlite_errorname", "status_code")

logger = logging.getLogger(__name__)
View = Callable[[HttpRequest], HttpResponse]


def configuration(level: str) -> dict[str, Any]:
    """The level is for our own loggers. Libraries log only warnings and errors."""
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"()": JsonLines}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            # Without Django's own handler, which writes a report of each error for an email.
            "django": {"level": "WARNING", "handlers": []},
            "django.request": {"level": "ERROR"},
            **{name: {"level": level} for name in _OURS},
        },
    }


def configure(config: dict[str, Any]) -> None:
    """The site's `LOGGING_CONFIG`."""
    logging.config.dictConfig(config)
    if threading.excepthook is threading.__excepthook__:
        threading.excepthook = lambda failure: logger.error("A thread failed", exc_info=failure.exc_value)


def log_requests(get_response: View) -> View:
    def timed(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        level = logging.WARNING if response.status_code == 429 else logging.INFO
        if logger.isEnabledFor(level):
            facts = {"status": response.status_code, "ms": round(1000 * (time.perf_counter() - started))}
            logger.log(level, "Request", extra=_facts_of(request) | facts)
        return response

    return timed


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
        }
        if record.name.partition(".")[0] in _OURS:
            line["message"] = _our_message(record)
            line |= {name: getattr(record, name) for name in _FACTS if hasattr(record, name)}
        else:
            line |= _of_a_library(record)
        if record.exc_info and (error := record.exc_info[1]):
            line["error"] = _name(error)
            line["traceback"] = "\n".join(map(_frames, reversed([*_with_causes(error)])))
        return json.dumps(line, default=str)


def _our_message(record: logging.LogRecord) -> str:
    if not isinstance(record.args, tuple) or not record.args:
        return record.getMessage()
    return str(record.msg) % tuple(_name(a) if isinstance(a, BaseException) else a for a in record.args)


def _of_a_library(record: logging.LogRecord) -> dict[str, object]:
    opening = _OPENING_WORDS.match(record.msg) if isinstance(record.msg, str) else None
    line: dict[str, object] = {"message": opening[0].strip(" ,") if opening else ""}
    if isinstance(request := getattr(record, "request", None), HttpRequest):
        line |= _facts_of(request) | {"status": getattr(record, "status_code", None)}
        line["message"] = line["message"] or "Request failed"
    return line | {"source": f"{record.filename}:{record.lineno}"}


def _facts_of(request: HttpRequest) -> dict[str, object]:
    """The route is the pattern, since a path can hold an invitation's token. It asks the database nothing."""
    return {
        "method": request.method if request.method in _METHODS else "other",
        "route": f"/{request.resolver_match.route}" if request.resolver_match else None,
        "user": getattr(getattr(request, "_cached_user", None), "pk", None),
    }


def _with_causes(error: BaseException) -> Iterator[BaseException]:
    seen: set[int] = set()
    link: BaseException | None = error
    while link and id(link) not in seen:
        seen.add(id(link))
        yield link
        link = link.__cause__ or (None if link.__suppress_context__ else link.__context__)


def _frames(error: BaseException) -> str:
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"Traceback (most recent call last):\n{frames}{_name(error)}"


def _name(error: BaseException) -> str:
    codes = (code for name in _CODES if isinstance(code := getattr(error, name, None), int | str))
    return " ".join([type(error).__qualname__, *(f"[{code}]" for code in codes)])
