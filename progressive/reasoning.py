"""Separates a model's inline reasoning from what it means to say."""

import re

_TAG = r"(?:think|thinking|reasoning)"
_BLOCK = re.compile(rf"<{_TAG}>.*?(?:</{_TAG}>|\Z)", re.DOTALL | re.IGNORECASE)
# Some chat templates write the opening tag themselves, so the reply holds only the closing one.
_OPENED_BY_TEMPLATE = re.compile(rf"\A.*</{_TAG}>", re.DOTALL | re.IGNORECASE)


def without_reasoning(reply: str) -> str:
    return _OPENED_BY_TEMPLATE.sub("", _BLOCK.sub("", reply)).strip()
