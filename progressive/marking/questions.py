"""What a question's own words ask of the answer."""

import re
from dataclasses import replace

from progressive.limits import QUESTION_CHARS
from progressive.marking.numerals import COUNTS
from progressive.marking.settings import MOST_DIGITS, Form, MarkingSettings
from progressive.marking.words import ORDINALS

_MOST_MENTIONS = 10

_NUMBERS = COUNTS | {word: n for n, word in enumerate(ORDINALS, 1)} | {"a": 1, "no": 0}
_COUNT = rf"(?<![\w.])(\d{{1,3}}|{'|'.join(_NUMBERS)})(?:st|nd|rd|th)?(?: ?\(\d+\))?[ -]?"

_POWERS = {
    "ten millionth": 7, "millionth": 6, "hundred thousandth": 5, "ten thousandth": 4, "thousandth": 3,
    "hundredth": 2, "tenth": 1, "hundred million": -8, "ten million": -7, "hundred thousand": -5,
    "ten thousand": -4, "billion": -9, "million": -6, "thousand": -3, "hundred": -2, "ten": -1,
}  # fmt: skip
_COINS = ("cent", "penny", "pence", "p")
_WHOLES = (
    r"whole|integer|unit|one|dollar|pound|euro|rupee|yen|degree|per ?cent(?:age)?|%|year|month|week|day|hour"
    r"|minute|second|(?:square |cubic )?(?:(?:kilo|centi|milli)?(?:met(?:re|er)|gram|lit(?:re|er))"
    r"|inch|foot|yard|mile|[kcm]?m[²³]?)|kg|g|ml|tonne|ton|ounce|gallon|person|[$£€]"
)
_ROUNDING = re.compile(
    rf"{_COUNT}(?P<places>d\.? ?p\b\.?|dec(?:imal|\.)? ?(?:places?|pl\b|digits?|points?)|decimals\b"
    rf"|(?<=one )decimal\b|(?:places?|digits?) (?:of decimals?|after the (?:decimal )?point))"
    rf"|{_COUNT}(?P<figures>s\.? ?f\b\.?|sig(?:nificant|\.)?[ -]?(?:fig|dig)\w*)"
    rf"|nearest (?:one[ -](?=\w))?(?:(?P<power>{'|'.join(_POWERS).replace(' ', '[ -]')})s?\b"
    rf"|[$£€]?(?P<step>0?\.0*1|10*(?:,000)*)(?![.,]?\d| ?(?:p|cents?|pence|min\w*|sec\w*)\b)"
    rf"|(?P<coin>{'|'.join(_COINS)})s?\b|(?:{_WHOLES})s?(?![a-z]))"
)
_SENTENCE_END = re.compile(r"(?<!\bd\.p)(?<!\bs\.f)(?<!\bsig)(?<!\bdec)[.?!;]\s|\n")
_ASKS = re.compile(
    r"\b(?:answers?|results?|give|giving|find|calculate|compute|work out|evaluate|solve|express|write|state"
    r"|round|rounding|convert|determine|estimate|approximate|what|how|divide|multiply|add|subtract)\b"
)
_DESCRIBES = re.compile(
    r"\b(?:measured|measures|recorded|weighs|quoted|stated|each|both|all)\b[^,]{0,20},? ?"
    r"(?:correct |accurate |rounded )?to (?:the )?$"
    r"|\b(?:is|are|was|were|been) (?:given |written |rounded |correct |accurate )+to (?:the )?$"
)
_ABOUT_ANSWER = re.compile(r"\b(?:answers?|results?)\b")
_BOUNDS = re.compile(r"\b(?:(?:upper|lower) bounds?|error interval|(?:least|greatest|\w+est) possible)\b")
_EXACT_FORM = re.compile(
    r"\bexact (?:values?|answers?|forms?|solutions?|roots?|area|length|volume|perimeter|circumference)"
    r"|\b(?:answers?|find|solve|calculate|evaluate|work out)(?: \w+)? exact|\bexactly\W*$|\bin terms of\b"
    r"|\bmultiple of (?:π|pi|\W*pi)|\bsurds?\b|\bradical|\bsimpl(?:if|est|y\b)|\brationali[sz]e|\bexpand\b"
    r"|\bin the form\b|\b(?:do not|don't|without) (?:us\w+ )?(?:round|a calculator)"
    r"|\b(?:leave|leaving|keep) [^.?]{0,40}(?:[π√]|\b(?:pi|roots?|logarithms?)\b)"
)
_CONDITION = re.compile(r"\b(?:if|given that|when|where|using|use|take|taking)\b[^,]*$")


def propose_rounding(question: str) -> MarkingSettings:
    """The rounding that the question asks of its answer. One that only describes a given is passed over."""
    text = question[:QUESTION_CHARS].lower()
    text = re.sub(r"\$(\d+)\$|\\\((\d+)\\\)", r"\1\2", text)
    text = re.sub(r"[^\S\n]+", " ", text.replace("*", ""))
    proposal = MarkingSettings()
    for match in list(_ROUNDING.finditer(text))[-_MOST_MENTIONS:]:
        before = _SENTENCE_END.split(text[max(0, match.start() - 400) : match.start()])[-1]
        after = _SENTENCE_END.split(text[match.end() : match.end() + 400])[0]
        if _is_request(before, after, text):
            proposal = _settings(match, text) or proposal
    return proposal


def _is_request(before: str, after: str, question: str) -> bool:
    if re.search(
        r"\b(?:not|never|n't) round|\b(?:has|have|than|with) $|\bround(?:ed|ing)? (?:\w+ ){0,2}(?:up|down)\b",
        before,
    ):
        return False
    if "truncat" in before or re.search(r"\bdigit (?:is )?in the $", before):
        return False
    if _ABOUT_ANSWER.search(before[-60:]):
        return True
    if _BOUNDS.search(question) or (_DESCRIBES.search(before) and not _ASKS.search(before)):
        return False
    if condition := _CONDITION.search(before):
        clause = condition[0]
        if (
            re.search(r"(?:\bis|\bare|=|\bas) ", clause)
            and not _ASKS.search(clause)
            and "rounded" not in clause
        ):
            return False
        if not _ASKS.search(before):
            return False
    if _ASKS.search(before):
        return True
    if re.search(r"\d", before):
        # "17.5 / 3 to 2 d.p." asks for a rounding; "A rod is 4.6 m to 1 d.p." describes a given.
        return not re.search(r"\b(?:is|are|was|were|has|have)\b", before) and not _ASKS.search(
            question.partition(before)[2]
        )
    return bool(_ASKS.search(after)) or not re.search(r"\d|\b(?:is|are|was|were)\b", before + after)


def _settings(match: re.Match[str], question: str) -> MarkingSettings | None:
    if match["places"] or match["figures"]:
        word = match[1] or match[3]
        count = int(word) if word.isdecimal() else _NUMBERS[word]
        if count > MOST_DIGITS or (match["figures"] and not count):
            return None
        return (
            MarkingSettings(decimal_places=count)
            if match["places"]
            else MarkingSettings(significant_figures=count)
        )
    if match["power"]:
        return MarkingSettings(decimal_places=_POWERS[match["power"].replace("-", " ")])
    if step := match["step"]:
        places = len(step.partition(".")[2]) or -step.count("0")
        return MarkingSettings(decimal_places=places)
    if match["coin"]:
        in_coins = re.search(r"\b(?:in|how many) (?:cents|pence|pennies)\b", question)
        return MarkingSettings(decimal_places=0 if in_coins else 2)
    return MarkingSettings(decimal_places=0)


def asks_for_exact_form(question: str) -> bool:
    """Whether a decimal would not do for a surd or a multiple of π."""
    return bool(_EXACT_FORM.search(question[:QUESTION_CHARS].lower()))


def with_asked_rounding(settings: MarkingSettings, question: str) -> MarkingSettings:
    """Add the rounding that the question's text asks for, unless the settings have their own say on it."""
    if settings.rounds or settings.required_form is Form.EXACT:
        return settings
    asked = propose_rounding(question)
    return replace(
        settings, decimal_places=asked.decimal_places, significant_figures=asked.significant_figures
    )
