"""Whether a text states a question's answer."""

import re
from collections.abc import Sequence
from contextlib import suppress

from progressive.calculations.announcing import content_words, is_announced
from progressive.calculations.chains import find_chains
from progressive.calculations.claims import sentence_around
from progressive.calculations.expressions import Reading, Undecided, value_of
from progressive.calculations.measures import PERCENT, Measure, measure_of, raised
from progressive.calculations.mentions import Mention, Target, find_mentions
from progressive.calculations.worded import states_algebra, states_words
from progressive.marking import MarkingSettings
from progressive.marking.settings import DEFAULTS

_NEAR_WORDS = 4
_SMALL = range(2, 13)
_CONCLUDES = re.compile(
    r"\b(?:must(?: have)?(?: \w+)?|should(?: \w+)?|would be|will be|comes? (?:out )?to|end up with"
    r"|you(?:['’]ll| will)? get"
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

    What the `question` gives, or the student has `written`, may be mentioned but not called the answer.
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
    if states_words(text, answer, question, written):
        return True
    if not targets:
        return states_algebra(text, answer, question, written, settings)
    # Half of "x = 2 or x = 5" is given away by "x = 2", but not by any 2.
    return all(_states_number(text, target, question, written) for target in targets) or any(
        _states_number(text, target, question, written, results_only=True) for target in targets
    )


def _states_number(
    text: str, target: Target, question: str, written: Sequence[str], *, results_only: bool = False
) -> bool:
    """A number is known only in the form that it was written in: given 3/4, 0.75 may be the answer."""
    mentions = find_mentions(text, target)
    if not mentions:
        return False
    givens = find_mentions(question, target)
    forms_written = {mention.form for each in written for mention in find_mentions(each, target)}
    for mention in mentions:
        if is_announced(text, mention.start, mention.end, is_working=not mention.form):
            return True
        if mention.form in forms_written:
            continue
        if mention.is_result:
            return True
        if mention.is_weak or results_only or _counts_something_else(text, mention, question):
            continue
        alike = [given for given in givens if given.form == mention.form]
        if not alike or _answers_rather_than_repeats(text, mention, question, alike):
            return True
    return False


def _counts_something_else(text: str, mention: Mention, question: str) -> bool:
    """Small numbers turn up by chance: "the two prices", or "4 weeks" where the answer is 4 balls."""
    if len(mention.form) != 1 or mention.form[0] not in _SMALL:
        return False
    before, after = sentence_around(text, mention.start, mention.end)
    unit = text[mention.start : mention.end].partition(" ")[2]
    following = content_words(re.split(r"[,;:\d]", unit + after)[0])
    asked = _asked_words(question)
    if not following or asked & set(following[:2]) or _CONCLUDES.search(before):
        return False
    if text[mention.start].isalpha() and re.search(r"\b(?:the|these|those|all) $", before, re.IGNORECASE):
        return True
    return "how many" in question.lower() and following[0] in content_words(question)


def _asked_words(question: str) -> set[str]:
    asking = re.split(r"(?<=[.!?])\s+", question.strip())[-1]
    return set(content_words(re.split(r"(?i)\b(?=how|what)", asking)[-1].split(" if ")[0]))


def _answers_rather_than_repeats(text: str, mention: Mention, question: str, givens: list[Mention]) -> bool:
    """The answer is also a given, so the words around it must tell which of the two is meant."""
    near = _words_near(text, mention)
    given = set().union(*(_words_near(question, each) for each in givens))
    asked = _asked_words(question)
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
    inside = content_words(text[mention.start : mention.end]) if text[mention.start].isdecimal() else []
    return {*content_words(before)[-_NEAR_WORDS:], *(inside + content_words(after))[:_NEAR_WORDS]}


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
