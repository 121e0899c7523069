"""Where the code blocks of a half-written reply begin and end."""

import re

_FENCE = re.compile(r"^(?P<before>[^`\n]*)```+(?P<label>[^`\n]*)$", re.MULTILINE)
_PROGRAM_LABELS = {"js", "javascript"}


def inside_block(text: str) -> bool:
    """Whether the text stops inside a fenced block."""
    return len(_FENCE.findall(text, _after_thinking(text))) % 2 == 1


def program_end(text: str) -> int | None:
    """The offset just past the first whole JavaScript block, if there is one.

    A block with no label counts only if it declares a variable, since models also fence plain working.
    """
    fences = _FENCE.finditer(text, _after_thinking(text))
    for opening, closing in zip(fences, fences, strict=False):
        label = opening["label"].strip().lower()
        code = text[opening.end() : closing.end("before")]
        is_program = label in _PROGRAM_LABELS or (not label and re.search(r"\b(const|let|var)\s", code))
        if is_program and code.strip():
            return closing.start("label")
    return None


def _after_thinking(text: str) -> int:
    if "</think>" in text:
        return text.rindex("</think>") + len("</think>")
    return len(text) if "<think>" in text else 0
