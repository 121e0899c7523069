"""Read a time of day."""

import re
from fractions import Fraction

from progressive.marking.numerals import COUNTS
from progressive.marking.syntax import Kind, Node

HALF_DAY = 12 * 3600

_COUNT = rf"\d\d?|(?:twenty|thirty|forty|fifty)[ -][a-z]+|{'|'.join(COUNTS)}"
_TIME = re.compile(
    rf"(?:(?P<offset>half|(?:a )?quarter|{_COUNT})(?P<minutes> min(?:ute)?s?)? "
    r"(?P<way>past|after|to|before) )?"
    rf"(?:(?P<named>(?:12(?::00)? ?)?(?:noon|midday|midnight))"
    rf"|(?P<hour>{_COUNT})(?:[:. ]?(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?| (?P<spoken>{_COUNT}))?)"
    r"(?P<oclock> ?o'? ?clock)?"
    r"(?: ?(?P<half>[ap])\.? ?m\.?| (?:in the|at) (?P<part>morning|afternoon|evening|night))?"
)
_DIGITAL = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)(?::([0-5]\d))?(?: ?(?:h|hrs|hours))?")
_UNPUNCTUATED = re.compile(r"([01]\d|2[0-3])[.h ]?([0-5]\d)()(?: ?(?:h|hrs|hours))?|(\d)[.h]([0-5]\d)()")


def read_time(text: str) -> Node | None:
    """A time that could be nothing else: "3:45 pm", "07:05" or "ten past six", but not the ratio "3:45"."""
    text = text.lower()
    if _DIGITAL.fullmatch(text) and (re.search(r"^0\d|:0\d", text) or text[-1].isalpha()):
        return read_digital(text)
    if not (match := _TIME.fullmatch(text)):
        return None
    spoken = match["offset"] and (match["way"] != "to" or match["minutes"] or "quarter" in match["offset"])
    if not (spoken or match["named"] or match["oclock"] or match["half"] or match["part"]):
        return None
    return _time(match)


def read_digital(text: str) -> Node | None:
    """The time that text stands for where a time is expected: "15:45", "1545", "3.45", "ten to six"."""
    text = text.lower()
    if match := _DIGITAL.fullmatch(text) or _UNPUNCTUATED.fullmatch(text):
        hour, minute, second = (
            group for group in (*match.groups(""), "", "", "")[3 * (match[1] is None) :][:3]
        )
        seconds = int(hour) * 3600 + int(minute) * 60 + int(second or 0)
        return _node(seconds, known_half=hour[0] == "0" or int(hour) > 12)
    match = _TIME.fullmatch(text)
    return _time(match) if match and (match["offset"] or match["spoken"]) else None


def _time(match: re.Match[str]) -> Node | None:
    half = match["half"] or {None: "", "morning": "a"}.get(match["part"], "p")
    hour = (0 if "night" in match["named"] else 12) if match["named"] else _count(match["hour"])
    minute = _count(match["minute"] or match["spoken"] or "0")
    offset = _count(match["offset"] or "0")
    if hour > 24 or max(minute, offset) > 59 or (half == "a" and hour > 12):
        return None
    if match["part"] == "night" and (hour == 12 or hour < 5):
        half = "a"
    if half:
        hour = hour % 12 + 12 * (half == "p")
    minute += -offset if match["way"] in ("to", "before") else offset
    seconds = hour * 3600 + minute * 60 + int(match["second"] or 0)
    known_half = bool(half or match["named"]) or not 0 < hour <= 12
    return _node(seconds, known_half=known_half)


def _count(text: str) -> int:
    if text.isdecimal():
        return int(text)
    parts = {"half": 30, "quarter": 15, "a": 0} | COUNTS
    return sum(parts.get(word, 100) for word in re.split("[ -]", text))


def _node(seconds: int, *, known_half: bool) -> Node:
    if not known_half and seconds < 3600:
        seconds += HALF_DAY
    return Node(Kind.TIME, text="24h" if known_half else "12h", value=Fraction(seconds % (2 * HALF_DAY)))
