"""Where the code blocks of a half-written reply begin and end."""

import re

_FENCE = re.compile(r"^(?P<before>[^`\n]*)```+(?P<label>[^`\n]*)$", re.MULTILINE)
_PROGRAM_LABELS = {"js", "javascript", ""}
_OPENS_WITH_FORMULA = re.compile(r"\s*=[^\n]*[\w)\"%](?=[ \t]*\n(?:\n|[^\s*/+&)-]))")
_FORMULA_LABELS = {"excel", "formula", "spreadsheet"}


def inside_block(text: str) -> bool:
    """Whether the text stops inside a fenced block."""
    return len(_FENCE.findall(text, _after_thinking(text))) % 2 == 1


def program_end(text: str) -> int | None:
    """The offset just past the first whole JavaScript block or spreadsheet formula, if there is one.

    A block of JavaScript must declare a variable or give a result, since models also fence plain
    working and quoted lines.
    """
    formula = _OPENS_WITH_FORMULA.match(text, _after_thinking(text))
    if formula and formula[0].count("(") <= formula[0].count(")"):
        return formula.end()
    fences = _FENCE.finditer(text, _after_thinking(text))
    for opening, closing in zip(fences, fences, strict=False):
        label = opening["label"].strip().lower()
        code = text[opening.end() : closing.end("before")]
        if label in _FORMULA_LABELS and code.lstrip().startswith("="):
            return closing.start("label")
        if label in _PROGRAM_LABELS and re.search(r"\b(?:const|let|var)\s|\banswer\s*=|console\.log", code):
            return closing.start("label")
    return None


def _after_thinking(text: str) -> int:
    if "</think>" in text:
        return text.rindex("</think>") + len("</think>")
    return len(text) if "<think>" in text else 0
