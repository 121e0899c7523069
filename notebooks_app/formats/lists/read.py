"""Reads a list that was pasted, or saved as text or Markdown."""

import re

from django.utils.translation import gettext as _

from notebooks_app.formats.lists.outline import Line
from notebooks_app.formats.lists.sorting import check_length, read_lines
from notebooks_app.formats.reading import Choices, Reading
from notebooks_app.formats.source import Source

_IMAGE = re.compile(r"!\[[^\]\n]{0,300}\]\(([^)\s]{1,300})\)")


def recognises(source: Source) -> bool:
    return bool(source.text.strip())


def read(source: Source, choices: Choices) -> Reading:
    reading, lines, place = Reading(), list[Line](), _("Line %s")
    texts = re.sub(r"\n{50,}$", "", source.text).split("\n")
    check_length(sum(1 for text in texts if text.strip()))
    for number, text in enumerate(texts, 1):
        if not text.strip() and lines and lines[-1].is_empty:
            continue
        warnings = tuple(
            _("The image %s is not in the file. Add it by hand.") % name for name in _IMAGE.findall(text)
        )
        is_heading = bool(re.match(r"#{1,6} ", text))
        text = _IMAGE.sub("", text).rstrip()
        lines.append(
            Line(
                place % number,
                text,
                warnings=warnings,
                is_heading=is_heading,
                is_literal=text.startswith("|") and text.count("|") > 2,
            )
        )
    read_lines(lines, reading)
    return reading
