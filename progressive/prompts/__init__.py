"""Builds conversations from the text files in this folder."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from progressive.backends.base import Message
from progressive.examples import Solved
from progressive.question_numbers import plain_numbers

_ALGEBRA = re.compile(
    r"[=<>≤≥√∫]|\\(?:sqrt|int|[lg]eq?)\b|\d[a-fnqrtxyz]\b|\b[a-z]\s*[\^²³+−]|[+−*/^]\s*[a-fnxyz]\b|\b[nxyz]\b"
    r"|(?i:\b(?:solve|factori[sz]e|factor\b|expand|simplif|differentiat|derivative|integra(?:l|te)|gradient|equation"
    r"|inequalit|expression|surd|hcf|lcm|gcd|common (?:factor|multiple|divisor)|median|deviation|many ways))"
)


@cache
def text(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8").strip()


@cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(text(name))


def phrase(path: str, /, **values: object) -> str:
    """The entry of `phrases.toml` at a dotted path, filled in."""
    entry: Any = _table("phrases.toml")
    for part in path.split("."):
        entry = entry[part]
    return str(entry).format(**values)


def fenced(program: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", program))])
    return f"{fence}javascript\n{program.strip()}\n{fence}"


def reply_opening(code: str) -> str:
    """A half-written reply that stops after this code."""
    return f"```javascript\n{code}"


def with_plain_numbers(question: str, *, decimal_comma: bool = False) -> str:
    """Repeat the question's numbers without separators, which small models otherwise miscopy."""
    numbers = plain_numbers(question, decimal_comma=decimal_comma)
    return f"{question}\n{phrase('numbers', numbers='; '.join(numbers))}" if numbers else question


def solve_messages(
    question: str, *, decimal_comma: bool = False, approved: Sequence[Solved] = ()
) -> tuple[Message, ...]:
    """Every conversation opens alike, so that a local model keeps the opening cached.

    `approved` examples vary with the question, so they come last.
    """
    examples = _examples(question)
    asked = [with_plain_numbers(example["question"]) for example in examples]
    if (first := len(_examples(""))) < len(examples):
        functions = files("progressive.program").joinpath("functions.md").read_text(encoding="utf-8").strip()
        asked[first] = phrase("functions", functions=functions, question=asked[first])
    messages = [Message("system", text("solve.md"))]
    for words, example in zip(asked, examples, strict=True):
        messages += [Message("user", words), Message("assistant", _reply(example))]
    for solved in approved:
        words = with_plain_numbers(solved.question, decimal_comma=decimal_comma)
        messages += [Message("user", words), Message("assistant", fenced(solved.program))]
    return (*messages, Message("user", with_plain_numbers(question, decimal_comma=decimal_comma)))


def direct_messages(question: str) -> tuple[Message, ...]:
    messages = [Message("system", text("direct.md"))]
    for example in _examples(question):
        messages.append(Message("user", with_plain_numbers(example["question"])))
        messages.append(Message("assistant", example["working"].strip()))
    return (*messages, Message("user", with_plain_numbers(question)))


def arithmetic_examples() -> list[tuple[str, str]]:
    """Each question, with its program."""
    return [(example["question"], example["program"]) for example in _examples("")]


def _reply(example: dict[str, str]) -> str:
    return example.get("reasoning", "") + fenced(example["program"])


def _examples(question: str) -> list[dict[str, str]]:
    """A small model that is shown the algebra functions misuses them on plain word problems."""
    table = _table("examples.toml")
    return [*table["arithmetic"], *(table["algebra"] if _ALGEBRA.search(question) else [])]
