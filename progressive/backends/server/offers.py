"""The models that a server lists."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from progressive.backends.base import ModelUnavailable

_NOT_FOR_CHAT = re.compile(
    r"embed|rerank|whisper|tts|dall-e|moderation|transcribe|image|\bbge\b|minilm|realtime|audio|\bsora\b",
    re.IGNORECASE,
)
_MOST_NAMED = 8


@dataclass(frozen=True)
class Offer:
    """`shutdown` is an ISO date, where the server has announced one. `created` is a Unix time."""

    name: str
    owner: str = ""
    created: int = 0
    shutdown: str = ""

    @property
    def last_day(self) -> date | None:
        return date.fromisoformat(self.shutdown) if self.shutdown else None

    @property
    def is_retired(self) -> bool:
        return self.last_day is not None and self.last_day <= date.today()


class ModelGone(ModelUnavailable):
    """The server has retired the model, or has none of that name. Waiting will not help."""

    def __init__(self, what: str, offers: tuple[Offer, ...], advice: str = "") -> None:
        self.what, self.offers = what, offers
        names = [offer.name for offer in best_first(offers)]
        more = f", and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        listed = f" The server offers {', '.join(names[:_MOST_NAMED])}{more}." if names else ""
        advice = advice or "Choose another model in Settings, or in PROGTUTOR_MODEL if that is set."
        super().__init__(f"{what} {advice}{listed}")


def offers_in(body: bytes) -> tuple[Offer, ...]:
    """The chat models of a reply from `/models`, in its order. None, if it is no such reply."""
    with suppress(ValueError, TypeError, LookupError, AttributeError):
        return tuple(
            Offer(
                row["id"],
                str(row.get("owned_by")),
                row["created"] if isinstance(row.get("created"), int) else 0,
                _iso_date(row.get("shutdown_date")),
            )
            for row in json.loads(body)["data"]
            if not _NOT_FOR_CHAT.search(row["id"])
        )
    return ()


def best_first(offers: tuple[Offer, ...]) -> list[Offer]:
    """Those still in service: the newest first, and those with a day to be shut down last."""
    serving = (offer for offer in offers if not offer.is_retired)
    return sorted(serving, key=lambda offer: (bool(offer.shutdown), -offer.created))


def _iso_date(value: object) -> str:
    try:
        return date.fromisoformat(str(value)[:10]).isoformat()
    except ValueError:
        return ""
