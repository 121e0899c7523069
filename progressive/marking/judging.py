"""Read a key and an answer in the light of each other, and compare them. This runs in a worker."""

import re
from contextlib import suppress
from dataclasses import replace

from progressive.limits import ANSWER_CHARS, PROGRAM_OUTPUT_BYTES
from progressive.marking import words
from progressive.marking.answers import Amount, Answer, Region, Sequence, Solutions, Time
from progressive.marking.cleaning import clean
from progressive.marking.clock import read_digital
from progressive.marking.comparison import compare
from progressive.marking.demands import demands_of, shape
from progressive.marking.equality import Unproven
from progressive.marking.expressions import TooLarge
from progressive.marking.forms import is_finished
from progressive.marking.meaning import interpret
from progressive.marking.parser import drop_lead_in, parse
from progressive.marking.rules import Rules, best, undecided, wrong
from progressive.marking.settings import Form, MarkingSettings, read_tolerance
from progressive.marking.syntax import Hints, Kind, Node, Unit
from progressive.marking.verdicts import RIGHT, WRONG, Mark, Unreadable, Verdict

_ATTACHED_LETTERS = re.compile(r"\d[a-zA-Z]")
_ARITHMETIC = (Kind.SUM, Kind.PRODUCT, Kind.QUOTIENT, Kind.POWER)
_CAPITALS = re.compile("[A-Z]{2,}")
_CLOCK = re.compile(r"(?:1?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?")


def judge(
    expected: str,
    given: str,
    settings: MarkingSettings,
    question: str,
    *,
    result_is_exact: bool | None = None,
) -> Mark:
    """`result_is_exact` is None for an answer that a person typed."""
    is_result = result_is_exact is not None
    try:
        unit = read_unit(settings.required_unit)
    except Unreadable as error:
        return undecided(f"The question's settings need fixing. {error}")
    tolerance = None if settings.required_form == Form.EXACT else read_tolerance(settings.tolerance)
    demands = demands_of(question, settings.decimal_comma)
    rules = Rules(settings, demands, tolerance, unit, is_result, result_is_exact is False)
    marks = [_judge_one(expected, given, rules)]
    for other in settings.other_answers:
        if other.strip() and marks[0] != RIGHT:
            # The teacher accepts this answer as written, whatever form the others must take.
            as_written = _plain_text(other).casefold() == _plain_text(given).casefold()
            marks.append(RIGHT if as_written else _judge_one(other, given, rules))
    is_broken = marks[0].verdict is Verdict.UNREADABLE and marks[0].position is None
    mark = best(*marks)
    return marks[0] if is_broken and mark.verdict is Verdict.INCORRECT else mark


def read_unit(text: str) -> Unit | None:
    """The unit that a setting names. Raises `Unreadable`."""
    if not text.strip():
        return None
    with suppress(Unreadable):
        tree = parse(f"1 {text.strip()}", Hints(has_unit=True))
        if tree.kind is Kind.MEASURE and tree.children[0].text == "1":
            return tree.unit
    raise Unreadable("The required unit is not known. Write it like cm, km/h, m^2, $ or %.")


def _judge_one(expected: str, given: str, rules: Rules) -> Mark:
    hints = Hints(rules.settings.decimal_comma, has_unit=rules.required_unit is not None)
    try:
        key_tree = parse(expected, hints)
        if rules.demands.is_algebra and _may_be_algebra(key_tree) and _ATTACHED_LETTERS.search(expected):
            key_tree = _as_algebra(expected, key_tree, hints)
        if mark := _judge_words(expected, key_tree, given):
            return mark
        key = interpret(key_tree)
    except TooLarge:
        if _plain_text(expected) == _plain_text(given):
            return RIGHT
        return undecided("The key is too large to work out, so a teacher will decide.")
    except Unreadable as error:
        # The scanner's message may quote the key, so only a teacher, who runs programs, is shown it.
        if rules.is_result:
            return undecided(f"The key cannot be read. {error}")
        where = f"at character {error.position + 1}"
        return Mark(Verdict.UNREADABLE, f"The key cannot be read ({where}), so a teacher needs to fix it.")
    try:
        return _judge_read(expected, key_tree, key, given, rules)
    except words.Hedged as error:
        return wrong(error.message)
    except TooLarge:
        return undecided("This number is too large to work out, so a teacher will decide.")
    except Unreadable as error:
        return Mark(Verdict.UNREADABLE, error.message, error.position)
    except Unproven:
        return undecided("This seems equal to the key, but that could not be proved. A teacher will decide.")


def _judge_words(expected: str, key_tree: Node, given: str) -> Mark | None:
    """Mark against a key that is words, a position such as "3rd", or the letter of a choice."""
    is_capitals = _CAPITALS.fullmatch(expected.strip()) is not None and key_tree.kind is Kind.PRODUCT
    is_letter = key_tree.bare.kind in (Kind.SYMBOL, Kind.CONSTANT)
    if not (is_capitals or is_letter or key_tree.kind in (Kind.WORDS, Kind.MEASURE)):
        return None
    if key_tree.unit and (key_tree.unit.powers or key_tree.unit.label):
        return None
    key, typed = _plain_text(expected), _plain_text(given)
    if not typed or len(given) > ANSWER_CHARS:
        return None
    if is_capitals and typed.isalpha():
        return RIGHT if words.same_capitals(key, typed) else WRONG
    if (letter := words.choice_of(key)) and (other := words.choice_of(typed)):
        return RIGHT if letter == other else WRONG
    if (position := words.position_of(key)) and position == words.position_of(typed):
        return RIGHT
    if key_tree.kind is not Kind.WORDS:
        return None
    if words.same_words(key, typed) or words.same_words(clean(expected).text, clean(given).text):
        return RIGHT
    if words.same_words(key, words.short_answer(typed)):
        return RIGHT
    is_none = key.lower() == "none" and re.fullmatch(
        r"no (?:real )?(?:solutions?|roots?)|∅|\{ ?\}|\[\]", typed.lower()
    )
    return RIGHT if is_none else WRONG


def _plain_text(typed: str) -> str:
    source = clean(typed[: ANSWER_CHARS + 1])
    drop_lead_in(source)
    return source.text


def _judge_read(expected: str, key_tree: Node, key: Answer, given: str, rules: Rules) -> Mark:
    if mark := _judge_clock(expected, key, given, rules):
        return mark
    key_hints = Hints(rules.settings.decimal_comma)
    hints = Hints(
        decimal_comma=rules.settings.decimal_comma and not rules.is_result,
        variables=_variables(key_tree, key),
        has_unit=rules.required_unit is not None or any(_units(key_tree)),
        is_list=isinstance(key, Solutions) or (isinstance(key, Sequence) and key.style != "ratio"),
    )
    tree = parse(given, hints, PROGRAM_OUTPUT_BYTES if rules.is_result else ANSWER_CHARS)
    if tree.kind is Kind.WORDS and re.search(r"\d", tree.text):
        raise Unreadable("These words are not understood here. Type just the answer.", tree.position)
    if _may_be_algebra(key_tree) and tree.symbols:
        # Beside "2m + 3m" the key 5m is algebra; beside "£0.45" the key 45p is money.
        key_tree = parse(expected, replace(key_hints, variables=_variables(tree, interpret(tree))))
        key = interpret(key_tree)
    elif hints.variables and any(unit.powers for unit in _units(tree)):
        with suppress(Unreadable):
            measured = parse(expected, replace(key_hints, has_unit=True))
            if not _variables(measured, as_measure := interpret(measured)):
                key_tree, key = measured, as_measure
    mark = compare(key, interpret(tree), rules)
    if mark.verdict is not Verdict.CORRECT:
        return _about_commas(tree, key, given, rules) or mark
    if _is_copied(tree, key_tree, rules):
        return wrong("This is what the question gave you. Work it through to an answer.")
    notation = rules.demands.notation
    if notation and not rules.is_result and _notation_of(expected) == notation != _notation_of(given):
        return wrong(f"Right value, but write it in {notation}.")
    return mark


def _notation_of(typed: str) -> str:
    return "figures" if re.search(r"\d", typed) else "words"


def _variables(tree: Node, answer: Answer) -> frozenset[str]:
    """The letters in an answer's values. The x of "x = 5" only names one."""
    names = {answer.name} | {item.name for item in getattr(answer, "items", ())}
    return (
        tree.symbols - names if isinstance(answer, Amount | Solutions | Sequence | Region) else tree.symbols
    )


def _units(tree: Node) -> list[Unit]:
    return [node.unit for node in tree.walk() if node.unit]


def _may_be_algebra(tree: Node) -> bool:
    return any(unit.could_be_letters for unit in _units(tree))


def _as_algebra(text: str, tree: Node, hints: Hints) -> Node:
    letters = frozenset(letter for unit in _units(tree) for letter in unit.text if letter.isalpha())
    return parse(text, replace(hints, variables=letters))


def _judge_clock(expected: str, key: Answer, given: str, rules: Rules) -> Mark | None:
    """Mark against a key that is a time, or that may be: 10:15 is also a ratio."""
    if isinstance(key, Time):
        time = read_digital(_plain_text(given))
        return compare(key, interpret(time), rules) if time else None
    if not (isinstance(key, Sequence) and key.style == "ratio") or rules.demands.about_ratio:
        return None
    key_text, typed = _plain_text(expected), _plain_text(given)
    if not _CLOCK.fullmatch(key_text) or not (key_time := read_digital(key_text)):
        return None
    tree = read_digital(typed) or parse(given)
    if tree.kind is not Kind.TIME:
        return WRONG if rules.demands.about_time else None
    as_time = compare(interpret(key_time), interpret(tree), rules)
    if as_time != WRONG or rules.demands.about_time or not re.fullmatch(r"\d+(?: to \d+|:\d+)+", typed):
        return as_time
    as_ratio = compare(key, interpret(parse(typed.replace(":", " : "))), rules)
    if as_ratio.verdict is Verdict.CORRECT and ":" in typed and key_text[-1] in "05":
        return undecided("This equals the key as a ratio but not as a time, so a teacher will decide.")
    return as_ratio


def _is_copied(tree: Node, key_tree: Node, rules: Rules) -> bool:
    if not rules.demands.expressions or (rules.is_result and not tree.symbols):
        return False
    typed, wanted = ({shape(node), shape(_last_side(node))} for node in (tree, key_tree))
    if not typed & rules.demands.expressions:
        return False
    # A teacher may leave the sum itself as the key. A student still has to work it out.
    last = _last_side(tree)
    is_sum = rules.demands.works_out and not is_finished(last) and last.bare.kind in _ARITHMETIC
    return not wanted & rules.demands.expressions or (is_sum and not last.symbols)


def _last_side(tree: Node) -> Node:
    return tree.children[-1] if tree.kind is Kind.RELATION and tree.text[-1] == "=" else tree


def _about_commas(tree: Node, key: Answer, given: str, rules: Rules) -> Mark | None:
    """A second look where a comma may have been meant another way."""
    if tree.kind is not Kind.LIST or not isinstance(key, Amount) or rules.settings.decimal_comma:
        return None
    with suppress(Unreadable):
        other = parse(given, Hints(decimal_comma=True))
        if other.kind is not Kind.LIST and compare(key, interpret(other), rules).verdict is Verdict.CORRECT:
            return Mark(Verdict.UNREADABLE, "Use a point for decimals, not a comma.", max(given.find(","), 0))
    return None
