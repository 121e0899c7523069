"""Turns the environment's variables into settings. No error here repeats a value: it may hold a password."""

import os
import re
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured

from tutor.jobs.queues import THREADS

REDIS_TIMEOUTS = {"socket_connect_timeout": 2, "socket_timeout": 5}
_SHORTEST_KEY = 50
_ENCODE = "Percent-encode any of @ : / ? # % in the password."


def database(data_folder: Path) -> dict[str, Any]:
    url = _variable("DATABASE_URL")
    return _postgresql(url) if url else _sqlite(data_folder)


def _sqlite(data_folder: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": data_folder / "progtutor.sqlite3",
        # SQLite ignores select_for_update, so each transaction takes the write lock as it begins.
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    problem = f"DATABASE_URL should look like postgresql://USER:PASSWORD@HOST:5432/DATABASE. {_ENCODE}"
    try:
        options: dict[str, Any] = conninfo_to_dict(url) if re.match("postgres(ql)?://", url) else {}
    except (ProgrammingError, UnicodeError):
        raise ImproperlyConfigured(problem) from None
    # A password with a bare @ or / in it spills into these parts, which error messages show.
    spilled = "@" in options.get("host", "") + options.get("dbname", "")
    if spilled or not options.get("dbname") or not re.fullmatch("[0-9,]*", options.get("port", "")):
        raise ImproperlyConfigured(problem)
    return {
        "ENGINE": "tutor.database.postgresql",
        "NAME": options.pop("dbname"),
        **{part.upper(): options.pop(part, "") for part in ("user", "password", "host", "port")},
        "OPTIONS": {
            "connect_timeout": 10,
            "application_name": "progtutor",
            **options,
            # Enough for a worker, where each job has a thread and a heartbeat. A web process lowers it.
            "pool": {
                "min_size": 1,
                "max_size": 2 * sum(THREADS.values()) + 2,
                "max_idle": 60,
                "timeout": 20,
                # The pool doubles its wait between tries. Giving up early starts it again from a second.
                "reconnect_timeout": 5,
            },
        },
    }


def redis_url() -> str:
    url = _variable("REDIS_URL")
    parts = _split(url)
    if url and not (
        parts
        and parts.scheme in {"redis", "rediss"}
        and re.fullmatch("/?[0-9]*", parts.path)
        and "@" not in parts.query + parts.fragment
    ):
        raise ImproperlyConfigured(f"REDIS_URL should look like redis://:PASSWORD@HOST:6379/0. {_ENCODE}")
    if url.startswith("rediss:") and "ssl_cert_reqs" not in url:
        # Celery alone would otherwise accept any certificate.
        return f"{url}{'&' if '?' in url else '?'}ssl_cert_reqs=required"
    return url


def channel_layer(redis: str) -> dict[str, Any]:
    if not redis:
        return {"BACKEND": "channels.layers.InMemoryChannelLayer"}
    # The layer waits 5 seconds at a time for a message, so a timeout that short would close idle sockets.
    host = {"address": redis, **REDIS_TIMEOUTS, "socket_timeout": 15}
    return {
        "BACKEND": "tutor.pages.redis_layer.RedisLayer",
        # All the sockets of one process share the capacity.
        "CONFIG": {"hosts": [host], "prefix": "progtutor:live", "capacity": 5000},
    }


def secret_key() -> str:
    key = _variable("PROGTUTOR_SECRET_KEY")
    if key and len(key) < _SHORTEST_KEY:
        raise ImproperlyConfigured(f"PROGTUTOR_SECRET_KEY needs at least {_SHORTEST_KEY} random characters.")
    return key


def public_url() -> str:
    """As a browser writes it in an Origin header."""
    url = _variable("PROGTUTOR_URL").rstrip("/").lower()
    parts = _split(url)
    if url and not (
        parts and url in {f"http://{parts.netloc}", f"https://{parts.netloc}"} and "@" not in url
    ):
        raise ImproperlyConfigured("PROGTUTOR_URL should look like https://maths.example.org, with no path.")
    return url.removesuffix(":443" if url.startswith("https:") else ":80")


def proxies(public_url: str) -> list[str]:
    """The addresses whose X-Forwarded headers are believed. A site with no public address has none."""
    listed = _variable("PROGTUTOR_PROXIES") or ("127.0.0.1, ::1" if public_url else "")
    addresses = listed.replace(",", " ").split()
    try:
        for address in addresses:
            ip_network(address)
    except ValueError:
        raise ImproperlyConfigured("PROGTUTOR_PROXIES should look like 10.0.0.5, 172.18.0.0/16.") from None
    return addresses


def host_of(url: str) -> str:
    return re.sub(":[0-9]+$", "", urlsplit(url).netloc)


def seconds(name: str, default: int) -> int:
    text = _variable(name) or str(default)
    if not re.fullmatch("[1-9][0-9]{0,3}", text):
        raise ImproperlyConfigured(f"{name} should be a whole number of seconds, from 1 to 9999.")
    return int(text)


def log_level() -> str:
    level = _variable("PROGTUTOR_LOG").upper() or "WARNING"
    if level not in {"INFO", "WARNING", "ERROR"}:
        raise ImproperlyConfigured("PROGTUTOR_LOG should be info, warning or error.")
    return level


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url)
        return parts if parts.hostname and parts.port != 0 else None
    except ValueError:
        return None
