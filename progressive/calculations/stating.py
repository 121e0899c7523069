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
from progressive.calculations.roundabout import in_signs, values_meant
from progressive.calculations.worded import states_algebra, states_words
from progressive.marking import MarkingSettings
from progressive.marking.settings import DEFAULTS
from progressive.marking.words import word_set

_NEAR_WORDS = 4
_SMALL = range(2, 13)
_CONCLUDES = re.compile(
    r"\b(?:must(?: have)?(?: \w+)?|should(?: \w+)?|would be|will be|comes? (?:out )?to|end up with"
    r"|you(?:['’]ll| will)? get"
    r"|we get|to get|gives?(?: us| you)?|giving|equals?|it(?:['’]s| is)|that(?:['’]s| is))"
    r"(?: (?:just|only|actually|also|about|exactly))?[\s:$*\\(]*$",
    re.I,
)
_LINKED = re.compile(r"(?:\b(?:is|es|est|ist|é|è)|['’]s)(?: also)?[\s$*\\(]*$", re.IGNORECASE)
_ABOUT_THE_WORK = word_set("step stage thing operation way")
_POINT = re.compile(r"\(([^()]+[,;][^()]+)\)")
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
    answers += [option for each in answers for option in _option_named(each.strip(), question)]
    return any(_states(text, each.strip(), question, written, settings) for each in answers)


def _option_named(letter: str, question: str) -> list[str]:
    """What the choice B stands for in "A) 9 B) 11 C) 15"."""
    if not re.fullmatch("[A-H]", letter):
        return []
    return re.findall(rf"(?m)(?<!\S)\(?{letter}[).:] +(.+?)(?=[,;]?\s+\(?[A-H][).:]|\.?$)", question)[-1:]


def targets_of(answer: str, question: str, settings: MarkingSettings) -> list[Target]:
    """The numbers that make up an answer. Empty for algebra and words."""
    point = _POINT.fullmatch(answer)
    chains = find_chains(point[1] if point else answer, decimal_comma=settings.decimal_comma)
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
        texts = (text, *values_meant(text, written))
        return any(_states_number(each, targets[0], question, written) for each in texts)
    texts = (text, *{in_signs(text)} - {text})
    if any(states_words(each, answer, question, written) for each in texts):
        return True
    if not targets:
        return any(states_algebra(each, answer, question, written, settings) for each in texts)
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
    own = [mention for each in written for mention in find_mentions(each, target)]
    for mention in mentions:
        if is_announced(text, mention.start, mention.end, is_working=not mention.form):
            return True
        # A number that the student only guessed may be mentioned, but not worked out for them.
        if any(each.form == mention.form and each.is_result >= mention.is_result for each in own):
            continue
        if mention.is_result:
            return True
        before, after = sentence_around(text, mention.start, mention.end)
        is_weak = mention.is_weak and not (mention.form and _LINKED.search(before) and not after.strip())
        if is_weak or results_only or _counts_something_else(text, mention, question):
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
    if following[0] not in content_words(question):
        return following[0] in _ABOUT_THE_WORK
    # "How many are left?" does not say of what, so any noun of the question may be the answer's.
    counted = re.search(r"how many (?:more |fewer )?(\w+s|people|children)\b", question, re.IGNORECASE)
    return bool(counted and set(content_words(counted[1])))


def _asked_words(question: str) -> set[str]:
    sentences = re.split(r"(?<=[.!?])\s+", question.strip())
    asking = sentences[-1] if "?" in sentences[-1] or sentences[-1].endswith(".") else question.split("?")[0]
    asking = re.split(r"(?<=[.!])\s+", asking)[-1]
    return set(content_words(re.split(r"(?i)\b(?=how|what)", asking)[-1].split(" if ")[0]))


def _answers_rather_than_repeats(text: str, mention: Mention, question: str, givens: list[Mention]) -> bool:
    """The answer is also a given, so the words around it must tell which of the two is meant."""
    near = _words_near(text, mention)
    given = set().union(*(_words_near(question, each) for each in givens))
    asked = _asked_words(question)
    for_asked, for_given = len(near & asked - given), len(near & given - asked)
    # A name or a unit goes as well with the answer as with the given.
    names = content_words(" ".join(re.findall(r"\b[A-Z]\w+", question)))
    is_given = any(word not in names and not measure_of(word) for word in near & given - asked)
    before, after = sentence_around(text, mention.start, mention.end)
    is_operand = re.search(r"[-+×*/÷]\s*$", before) or re.match(r"\s*[-+×*/÷]", after)
    if is_operand:
        return False
    if _CONCLUDES.search(before):
        return for_asked >= for_given or not is_given
    is_question = text[mention.end + len(after) :].startswith("?")
    is_told = not is_given and bool(for_asked or (_LINKED.search(before) and not after.strip()))
    return (is_told or for_asked > for_given + 1) and not is_question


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
