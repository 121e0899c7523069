"""Whether a text states a question's answer."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from progressive.calculations.chains import Chain, find_chains
from progressive.calculations.claims import sentence_around
from progressive.calculations.expressions import Reading, Undecided, value_of
from progressive.calculations.languages import languages
from progressive.calculations.measures import PERCENT, Measure, measure_of, raised
from progressive.calculations.mentions import Mention, Target, find_mentions
from progressive.calculations.truth import identical
from progressive.marking import MarkingSettings, Verdict, mark
from progressive.marking.settings import DEFAULTS
from progressive.marking.words import singular, word_set

_MOST_MARKED = 8
_NEAR_WORDS = 4
_EMPTY_WORDS = word_set(
    "a an the of to in on at for is are was were be been it its he she they his her their him them you your we i "
    "that this and or but so if how many much what does do did has have had will would can with there s not"
)
_CONCLUDES = re.compile(
    r"\b(?:must(?: have)?(?: \w+)?|should(?: \w+)?|would be|will be|comes? (?:out )?to|end up with|you(?:['’]ll| will)? get"
    r"|we get|to get|gives?(?: us| you)?|giving|equals?|it(?:['’]s| is)|that(?:['’]s| is))"
    r"(?: (?:just|only|actually|also|about|exactly))?[\s:$*\\(]*$",
    re.I,
)
_ASKED_UNIT = re.compile(
    r"(?:how many|\bin|nearest) (?:more |whole )?(square |cubic )?([a-z]+)([²³])?|(percent)", re.I
)


def states_answer(
    text: str,
    answer: str,
    *,
    question: str = "",
    written: Sequence[str] = (),
    settings: MarkingSettings = DEFAULTS,
) -> bool:
    """Whether `text` gives `answer` away, in digits, words or an equivalent form.

    What the `question` gives, or the student has `written`, may be mentioned, but not presented as the answer.
    """
    answers = [each for each in (answer, *settings.other_answers) if each.strip()]
    return any(_states(text, each.strip(), question, written, settings) for each in answers)


def targets_of(answer: str, question: str, settings: MarkingSettings) -> list[Target]:
    """The numbers that make up an answer. Empty for algebra and words."""
    chains = find_chains(answer, decimal_comma=settings.decimal_comma)
    targets = []
    for chain in chains:
        last = chain.sides[-1].expression
        if (
            not last
            or last.letters
            or last.operators & {":", "r"}
            or {s.text for s in chain.signs} - {"=", "≈"}
        ):
            return []
        with suppress(Undecided):
            token = last.lone
            measures = token.measures if token else ()
            scaled = any(not measure.family and measure != PERCENT for measure in measures)
            value = value_of(last, Reading(units=scaled, percent=False))
            unit = measures[0] if measures and not scaled else _asked_unit(question, settings)
            targets.append(Target(value, unit, settings, bool(token and token.as_ratio is not None)))
    return targets


def _states(text: str, answer: str, question: str, written: Sequence[str], settings: MarkingSettings) -> bool:
    targets = targets_of(answer, question, settings)
    if len(targets) == 1:
        return _states_number(text, targets[0], question, written)
    if targets:
        # Half of "x = 2 or x = 5" is given away by "x = 2", but not by any 2.
        return (
            any(
                mention.is_result or _is_announced(text, mention.start, mention.end)
                for target in targets
                for mention in find_mentions(text, target)
            )
            or (all(_states_number(text, target, question, written) for target in targets))
            or _states_words(text, answer, question, written)
        )
    return _states_words(text, answer, question, written) or _states_algebra(
        text, answer, question, written, settings
    )


def _states_number(text: str, target: Target, question: str, written: Sequence[str]) -> bool:
    mentions = find_mentions(text, target)
    if not mentions:
        return False
    givens = [given for given in find_mentions(question, target) if given.token or not given.is_weak]
    is_written = any(not m.is_weak or m.token for each in written for m in find_mentions(each, target))
    for mention in mentions:
        if _is_announced(text, mention.start, mention.end):
            return True
        if is_written or (mention.is_weak and not mention.is_result):
            continue
        if not givens or mention.is_result or _answers_rather_than_repeats(text, mention, question, givens):
            return True
    return False


def _answers_rather_than_repeats(text: str, mention: Mention, question: str, givens: list[Mention]) -> bool:
    """The answer is also a given, so the words around it must tell which of the two is meant."""
    near = _words_near(text, mention)
    given = set().union(*(_words_near(question, each) for each in givens))
    asking = re.split(r"(?<=[.!?])\s+", question.strip())[-1]
    asked = set(_content(re.split(r"(?i)\b(?=how|what)", asking)[-1].split(" if ")[0]))
    for_asked, for_given = len(near & asked - given), len(near & given - asked)
    before, after = sentence_around(text, mention.start, mention.end)
    is_operand = re.search(r"[-+×*/÷]\s*$", before) or re.match(r"\s*[-+×*/÷]", after)
    if is_operand:
        return False
    if _CONCLUDES.search(before):
        return for_asked >= for_given
    is_question = text[mention.end + len(after) :].startswith("?")
    return for_asked > for_given + 1 and not is_question


def _words_near(text: str, mention: Mention) -> set[str]:
    before, after = sentence_around(text, mention.start, mention.end)
    before, after = re.split(r"[,;:]\s", before)[-1], re.split(r"[,;:]\s", after)[0]
    inside = _content(text[mention.start : mention.end]) if mention.token and not mention.token.spelt else []
    return {*_content(before)[-_NEAR_WORDS:], *(inside + _content(after))[:_NEAR_WORDS]}


def _content(text: str) -> list[str]:
    return [singular(word) for word in re.findall(r"[^\W\d_]+", text.lower()) if word not in _EMPTY_WORDS]


@cache
def _announcements() -> tuple[re.Pattern[str], re.Pattern[str]]:
    nouns = "|".join(language.answer for language in languages())
    links = r"is|are|was|be|es|son|est|ist|lautet|é|è|to|este|är|adalah|là|هو|是|は|은|[:=—–]"
    filler = r"(?:\s(?:just|only|actually|also|about|exactly|simply|indeed|still|the|an?|option|[a-z] ?=))*"
    return (
        re.compile(
            rf"(?:(?<!your )(?<!tu )(?<!ta )(?:{nouns})(?:(?:\s[^\W\d]+){{0,6}}?\s)?\s?(?:{links}){filler}"
            r"|\\boxed)[\s:$*\\({\"“'£€]*$",
            re.I,
        ),
        re.compile(
            r"[\s$*\\)}\"”']*(?:[^\W\d]+ ){0,2}(?:is|as|was) (?:(?:the|our|your) (?:\w+ )?(?:answer|result|solution)"
            r"|(?:indeed )?(?:correct|right)\b)",
            re.I,
        ),
    )


def _is_announced(text: str, start: int, end: int) -> bool:
    """As in "the answer is 5" and "5 is correct"."""
    before, after = sentence_around(text, start, end)
    opening, closing = _announcements()
    found = opening.search(before[-80:]) or opening.search(
        text[max(start - 40, 0) : start].replace("\n", " ")
    )
    return bool((found and not re.search(r"\bnot\b", found[0])) or closing.match(after))


def _asked_unit(question: str, settings: MarkingSettings) -> Measure | None:
    if unit := measure_of(settings.required_unit.strip()):
        return unit
    for match in reversed(list(_ASKED_UNIT.finditer(re.split(r"(?<=[.!?])\s+", question.strip())[-1]))):
        if unit := measure_of((match[2] or match[4]).lower()):
            power = {"square ": 2, "cubic ": 3, "²": 2, "³": 3}.get(match[1] or match[3], 1)
            return raised(unit, power)
    units = {
        token.measures[0]
        for chain in find_chains(question, decimal_comma=settings.decimal_comma)
        for side in chain.sides
        for token in side.tokens
        if token.measures and token.measures[0].family
    }
    return units.pop() if len(units) == 1 else None


def _states_words(text: str, answer: str, question: str, written: Sequence[str]) -> bool:
    """The answer's own spelling, whatever the spaces and the markup."""
    pieces = re.findall(r"[^\W\d_]+|\d+|[^\s$*\\{}]", answer.replace("−", "-"))
    spelling = r"[\s$*\\{}]{0,9}".join(map(re.escape, pieces)).replace(r"\-", "[-−–]")
    is_choice = len(answer) == 1
    pattern = re.compile(
        rf"(?<![^\W_]){spelling}(?![^\W_]|\.\d)", 0 if is_choice and answer.isupper() else re.I
    )
    is_known = any(pattern.search(each) for each in (question, *written))
    is_common = is_choice or answer.lower() in ("yes", "no", "true", "false", "right", "even", "odd")
    for match in pattern.finditer(text):
        before, after = sentence_around(text, *match.span())
        is_asked = text[match.end() + len(after) :].startswith("?") or " or " in before[-15:] + after[:15]
        is_told = re.search(r"\b(?:is|it['’]s|be|are|choose|pick)(?: an?| option)?[\s*(]*$", before) and not (
            is_asked or re.search(r"\b(?:if|when|whether)\b", before, re.I)
        )
        opens = is_common and not is_choice and not before.strip() and after[:1] in ("", ",")
        if _is_announced(text, *match.span()) or not (is_known or is_common) or opens:
            return True
        if is_told and answer[0].isalpha() and not any(pattern.search(each) for each in written):
            return True
    return False


def _states_algebra(
    text: str, answer: str, question: str, written: Sequence[str], settings: MarkingSettings
) -> bool:
    """The marker decides, for it knows that "expand" is not answered by a form with brackets."""
    comma = settings.decimal_comma
    keys = find_chains(answer, decimal_comma=comma)
    if not keys:
        return False
    known = [_squeezed(each) for each in (question, *written)]
    spans = [span for chain in find_chains(text, decimal_comma=comma) for span in _likely_spans(chain, keys)]
    spans = [
        (start, end)
        for start, end in spans
        if _is_announced(text, start, end) or not any(_squeezed(text[start:end]) in each for each in known)
    ]
    candidates = dict.fromkeys(text[start:end].replace("$", "") for start, end in spans)
    return any(
        mark(answer, candidate, settings, question=question).verdict is Verdict.CORRECT
        for candidate in list(candidates)[-_MOST_MARKED:]
    )


def _likely_spans(chain: Chain, keys: list[Chain]) -> list[tuple[int, int]]:
    key = keys[0].sides[-1].expression
    spans = [
        (side.start, side.end)
        for side in chain.sides
        if key and side.expression and identical(key, side.expression)
    ]
    if keys[0].signs and chain.signs:
        spans += [(link.left.start, link.right.end) for link in chain.links]
        spans.append((chain.sides[0].start, chain.sides[-1].end))
    elif not key or key.operators & {":", "r"}:
        spans += [(side.start, side.end) for side in chain.sides if len(side.tokens) > 2]
    return spans


def _squeezed(text: str) -> str:
    return re.sub(r"[\s$*{}]", "", text).replace("²", "^2").replace("³", "^3").replace("−", "-")
