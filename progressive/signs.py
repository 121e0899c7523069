"""Which sign joins a step's working to its value, so that the whole is a true statement."""

import re

from progressive.program.execution import Value

_RELATION = re.compile(r"[=<>]|\\(?:[lg]eq?|[lg]t|neq?)\b")


def is_statement(latex: str) -> bool:
    return bool(_RELATION.search(latex))


def sign_before(value: Value, working: str = "") -> str:
    """An equation gives its solution, and does not equal it."""
    if working and (is_statement(working) or is_statement(value.text)):
        return "⇒"
    if not value.exact and not is_statement(value.text):
        return "≈"
    return "=" if working else ""
