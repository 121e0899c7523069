"""A script in the teacher's place: questions with keys, and a right program for each."""

import json
import random
import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal, localcontext
from itertools import cycle, islice
from pathlib import Path

from progressive.marking.words import word_set


@dataclass(frozen=True)
class Exercise:
    """`program` is empty for one that is only tested on."""

    text: str
    key: str
    program: str = ""


@dataclass(frozen=True)
class _Operation:
    """`digits` has the least and the most for each number. With `cents`, the last is a price."""

    formula: str
    value: Callable[..., Decimal]
    digits: tuple[tuple[int, int], ...]
    cents: bool = False


_OPERATIONS = {
    "product": _Operation("{a} * {b}", lambda a, b: a * b, ((8, 11), (7, 10))),
    "triple": _Operation("{a} * {b} * {c}", lambda a, b, c: a * b * c, ((5, 7), (5, 7), (6, 7))),
    "quotient": _Operation("{a} / {b}", lambda a, b: a / b, ((12, 17), (4, 6))),
    "price": _Operation("{a} * {b}", lambda a, b: a * b, ((11, 13), (5, 6)), cents=True),
    "less": _Operation("{a} * {b} - {c}", lambda a, b, c: a * b - c, ((8, 9), (8, 9), (10, 12))),
    "more": _Operation("{a} * {b} + {c}", lambda a, b, c: a * b + c, ((8, 9), (8, 9), (10, 12))),
    "share": _Operation("({a} - {b}) / {c}", lambda a, b, c: (a - b) / c, ((14, 16), (10, 12), (4, 6))),
}


def large_numbers(side: str, count: int) -> list[Exercise]:
    """The wordings of `train` or of `test`, in turn, with new numbers each time."""
    wordings = tomllib.loads(Path(__file__).with_name("large_numbers.toml").read_text(encoding="utf-8"))[side]
    draws = random.Random(side)
    draws.shuffle(wordings)
    return [_filled(draws, **wording) for wording in islice(cycle(wordings), count)]


def _filled(draws: random.Random, operation: str, text: str, labels: list[str] | None = None) -> Exercise:
    kind, places = _OPERATIONS[operation], draws.randint(7, 9)
    sizes = [draws.randint(*digits) for digits in kind.digits]
    numbers = [Decimal(draws.randrange(10 ** (size - 1), 10**size)) for size in sizes]
    if kind.cents:
        numbers[-1] = numbers[-1].scaleb(-2)
    with localcontext(prec=60):
        key = kind.value(*numbers)
        if "{places}" in text:
            key = key.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    given = dict(zip("abc", numbers, strict=False))
    question = text.format(places=places, **{letter: f"{number:,}" for letter, number in given.items()})
    if not labels:
        return Exercise(question, str(key))
    label_of = dict(zip(given, labels, strict=False))
    names = {letter: _camel_case(label.split()) for letter, label in label_of.items()}
    in_order = sorted(given, key=lambda letter: text.index(f"{{{letter}}}"))
    steps = [_step(label_of[letter], names[letter], str(given[letter])) for letter in in_order]
    return Exercise(
        question, str(key), "\n".join([*steps, _step(labels[-1], "answer", kind.formula.format(**names))])
    )


_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?|\.\d+"
# A marked calculation, with the working that is written out before it and the result that is repeated after.
_CALCULATION = re.compile(
    r"(?P<before>[^<=]*?)\s*[$(]*\.?\d[\d\s.,$%()+*/x×-]*=\s*\$?"
    rf"<<(?P<sum>[\d.()+*/-]+)=(?P<result>[\d.]+)>>\$?(?:{_NUMBER})(?P<after>[^<=]*)"
)
_IMPLIED = {
    "2": "two|twice|half|double|both|pair",
    "3": "three|thrice|third|triple",
    "4": "four|quarter",
    "5": "five|fifth",
    "6": "six",
    "7": "seven|week",
    "8": "eight",
    "9": "nine",
    "10": "ten",
    "12": "twelve|dozen|year",
    "60": "minute",
    "100": "%|percent|cents",
}
_OPENER = re.compile(
    r"^(?:(?:so|thus|therefore|then|hence|first|next|finally|now|and|th(?:is|at) means(?: that)?)\b,?\s*)+",
    re.I,
)
_UNNAMING = word_set(
    """a an the of is are was were be will would has have had he she they it his her their its there that this
    so to for in on at with and by from as all which them him been can able only who since"""
)
_MOST_STEPS, _MOST_WORDS, _NAME_WORDS = 4, 55, 3


def from_gsm8k(path: Path) -> Iterator[Exercise]:
    """The short questions whose marked calculations turn into a program with no guessing.

    Each line of a solution becomes a step: its sentence is the comment, and its calculation the statement.
    """
    with path.open(encoding="utf-8") as file:
        for row in map(json.loads, file):
            if len(row["question"].split()) <= _MOST_WORDS and (program := _program(**row)):
                yield Exercise(row["question"], row["answer"], program)


def _program(question: str, answer: str, solution: str) -> str:
    lines = solution.strip().split("\n")
    given = {_plain(number) for number in re.findall(_NUMBER, question)}
    implied = {number for number, words in _IMPLIED.items() if re.search(words, question, re.I)}
    names: dict[str, str] = {}
    steps, used, result = [], set(), ""
    for line in lines:
        found = _CALCULATION.fullmatch(line.strip())
        if not found or not re.search(r"\d\)?[+*/-]", found["sum"]):
            return ""
        comment, name = _comment(found), _name(found["before"], found["after"])
        operands = {_plain(number) for number in re.findall(_NUMBER, found["sum"])}
        result, last = _plain(found["result"]), line is lines[-1]
        unclear = not last and (result in {*given, *implied, *names} or not name or name in names.values())
        if unclear or not comment or not operands <= {*given, *implied, *names}:
            return ""
        formula = re.sub(
            _NUMBER, lambda number: names.get(_plain(number[0]), _plain(number[0])), found["sum"]
        )
        steps.append(_step(comment, "answer" if last else name, re.sub(r"[+*/-]", r" \g<0> ", formula)))
        used |= operands
        if not last:
            names[result] = name
    whole = {*given, *names} <= used and result == _plain(answer)
    return "\n".join(steps) if whole and 2 <= len(steps) <= _MOST_STEPS else ""


def _comment(found: re.Match[str]) -> str:
    """The sentence, asking for what it worked out. Empty where it has other numbers to work out."""
    before, after = _OPENER.sub("", found["before"]).strip(" ,:"), found["after"].strip(" .")
    gap = "how many" if after and "$" not in found[0] else "how much"
    sentence = " ".join(f"{before} {gap} {after}".split())
    return f"{sentence[0].upper()}{sentence[1:]}?" if before and not re.search(r"[\d/]", sentence) else ""


def _name(before: str, after: str) -> str:
    """The result's unit and what follows it, filled up from the words before the calculation."""
    first, then = (
        [word for word in re.findall(r"[a-z]{2,}", text.lower()) if word not in _UNNAMING]
        for text in (_OPENER.sub("", before), after)
    )
    words = [*first[: max(1, _NAME_WORDS - len(then))], *then][:_NAME_WORDS]
    return _camel_case(words) if len(words) > 1 else ""


def _plain(number: str) -> str:
    return f"{Decimal(number.replace(',', '')).normalize():f}"


def _camel_case(words: list[str]) -> str:
    return words[0].lower() + "".join(word.capitalize() for word in words[1:])


def _step(comment: str, name: str, formula: str) -> str:
    return f"// {comment}\nconst {name} = {formula};"
