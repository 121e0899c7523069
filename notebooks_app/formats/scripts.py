"""Raised and lowered text, and tables, as plain Markdown."""

import re
from collections.abc import Sequence

_RAISED = dict(zip("0123456789+-−nx", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ⁿˣ", strict=True))
_LOWERED = dict(zip("0123456789n", "₀₁₂₃₄₅₆₇₈₉ₙ", strict=True))


def raised(text: str) -> str:
    """Without this, 10 to the power 3 would come in as 103."""
    if text.strip() in {"st", "nd", "rd", "th", "°"}:
        return text
    return text.replace("o", "°") if text.strip() == "o" else _script(text, _RAISED, "^")


def lowered(text: str) -> str:
    return _script(text, _LOWERED, "_")


def _script(text: str, characters: dict[str, str], sign: str) -> str:
    core = text.strip()
    if all(character in characters for character in core):
        return text.replace(core, "".join(characters[character] for character in core))
    return text.replace(core, f"{sign}{core}" if len(core) == 1 else f"{sign}({core})")


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    width = max(map(len, rows), default=0)
    lines = [[re.sub(r"\s+", " ", cell.strip()).replace("|", "\\|") for cell in row] for row in rows]
    lines.insert(1, ["---"] * width)
    lines[0] += [""] * (width - len(lines[0]))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if width else ""
