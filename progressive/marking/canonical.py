"""One string for all answers of the same value, so that they can be counted together. It decides no mark."""

import hashlib
import logging

from progressive.limits import ANSWER_CHARS
from progressive.marking.marker import SECONDS
from progressive.marking.settings import DEFAULTS, MarkingSettings
from progressive.sandbox import shared_sandbox

_log = logging.getLogger(__name__)


def canonical_value(text: str, key: str = "", settings: MarkingSettings = DEFAULTS) -> str:
    """Quantities are taken in the key's unit. Text that cannot be worked out stands for itself."""
    try:
        found = shared_sandbox().call(_in_worker, text[:ANSWER_CHARS], key, settings, seconds=SECONDS)
    except Exception:
        _log.info("An answer's value could not be worked out.", exc_info=True)
        found = ""
    return hashlib.sha256((found or "".join(text.casefold().split())).encode()).hexdigest()[:32]


def _in_worker(text: str, key: str, settings: MarkingSettings) -> str:
    from progressive.marking.fingerprints import fingerprint

    return fingerprint(text, key, settings)
