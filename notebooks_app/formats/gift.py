"""Reads GIFT, Moodle's text format: numerical, short-answer and essay questions."""

import re
from collections.abc import Iterator
from decimal import Decimal, localcontext

from django.utils.translation import gettext as _

from notebooks_app.formats.entries import Entry, model_answer_warning
from notebooks_app.formats.markup import Markup, has_markup
from notebooks_app.formats.moodle import answers
from notebooks_app.formats.reading import Choices, Reading, excerpt
from notebooks_app.formats.source import Source

# Until the syntax is read, an escaped character is held as a control character. `Source.text` has none.
_ESCAPES = dict(zip("\\:#={}~n", "\1\2\3\4\5\6\7\b", strict=True))
_RESTORED = str.maketrans("\1\2\3\4\5\6\7\b", "\\:#={}~\n")
_SIGNS = re.compile(
    r"^(?:\$CATEGORY:|::[^\n]{1,200}::)|(?<![\\^_\w}])\{\s*[#=~]|[?.]\s*\{(?:T|F|TRUE|FALSE|)\}"
    r"|(?<=\w)\{[#=][^{}\n]{1,200}\}$",
    re.M,
)
_ANSWERS = re.compile(r"\{(\s*[#=~][^{}]*)\}")
_BRACES = re.compile(r"\{([^{}]*)\}(?=[^{}]*$)")
_CREDIT = re.compile(r"\s*%(-?[\d.]+)%")


def recognises(source: Source) -> bool:
    if source.suffix in {".csv", ".tsv"} and not re.match(r"\s*(?:::|//|\$CATEGORY)", source.text):
        return False
    return bool(_SIGNS.search(source.text) or (source.text and source.suffix == ".gift"))


def read(source: Source, choices: Choices) -> Reading:
    reading, tags, with_feedback = Reading(), list[str](), 0
    for line, text, own_tags in _blocks(source.text):
        if text.startswith("$CATEGORY:"):
            tags = answers.category_tags(text.removeprefix("$CATEGORY:").strip())
            continue
        entry = Entry(_("Line %s") % line, tags=[*tags, *own_tags])
        text = re.sub(r"\\([\\:#={}~]|n(?!e\b|eq|ot|u\b))", lambda escape: _ESCAPES[escape[1]], text)
        text = re.sub(r"^::.*?::\s*", "", text, count=1, flags=re.DOTALL)
        braces = _ANSWERS.search(text) or _BRACES.search(text)
        if not braces:
            reason = _("“%s” has no answer in braces, so it is not a question. Add one, such as {#42}.")
            reading.skip(entry.where, reason % excerpt(text.translate(_RESTORED), 60))
            continue
        before, after = text[: braces.start()], text[braces.end() :]
        entry.text = _wording(f"{before}_____{after}" if after.strip() else before, entry, reading)
        body, _mark, feedback = (piece.strip() for piece in braces[1].partition("####"))
        if kind := _("embedded answers") if _ANSWERS.search(after) else _unsupported_kind(body):
            reading.skip(entry.where, answers.unsupported(kind, entry.text))
            continue
        entry.by_hand = not body
        if body:
            _set_answers(entry, body)
            with_feedback += bool(feedback) or "#" in body[1:]
        elif feedback:
            entry.warnings.append(model_answer_warning(_wording(feedback, entry, reading)))
        entry.add_to(reading)
    if with_feedback:
        reading.notes.append(answers.feedback_note(with_feedback))
    return reading


def _blocks(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each question with its first line's number and the tags in its comments.

    An empty line should end it. People leave that out, so a new title ends it too, as does a line of its own
    that follows closed answers and has answers itself.
    """
    start, lines, tags = 0, list[str](), list[str]()
    for number, line in enumerate([*map(str.strip, text.split("\n")), ""], 1):
        follows_answers = lines and lines[-1].endswith("}") and re.search(r"(?<!\\)\{\s*[#=~]", line)
        follows_category = lines and lines[0].startswith("$CATEGORY:")
        if lines and (
            not line or line.startswith(("::", "$CATEGORY:")) or follows_answers or follows_category
        ):
            yield start, "\n".join(lines), tags
            lines, tags = [], []
        if line.startswith("//"):
            tags += re.findall(r"\[tag:([^\]]+)\]", line)
        elif line:
            start = start if lines else number
            lines.append(line)


def _wording(text: str, entry: Entry, reading: Reading) -> str:
    marked = re.match(r"\s*\[(html|moodle|plain|markdown)\]", text)
    text = text[marked.end() if marked else 0 :].translate(_RESTORED).strip()
    is_html = has_markup(text) and not (marked and marked[1] in {"plain", "markdown"})
    return Markup(reading, entry, {}).markdown(text) if is_html else text


def _unsupported_kind(body: str) -> str:
    if body.startswith("#"):
        return ""
    if "~" in body:
        return _("multiple choice")
    if "->" in body:
        return _("matching")
    return _("true or false") if re.fullmatch(r"(?:T|F|TRUE|FALSE)\s*(?:#.*)?", body, re.DOTALL) else ""


def _set_answers(entry: Entry, body: str) -> None:
    numerical = body.startswith("#")
    given = []
    for piece in filter(str.strip, body.removeprefix("#").partition("~")[0].split("=")):
        credit = _CREDIT.match(piece)
        text = piece[credit.end() if credit else 0 :].partition("#")[0].strip()
        text, tolerance = _numerical(text) if numerical else (text.translate(_RESTORED), "")
        given.append(
            answers.Answer(text, answers.number(credit[1] if credit else "100") or Decimal(0), tolerance)
        )
    answers.set_answers(entry, given, numerical=numerical)


def _numerical(text: str) -> tuple[str, str]:
    """The value and the tolerance of "3.14:0.01", or of the range "3.13..3.15"."""
    low, high = map(answers.number, text.partition("..")[::2])
    if low is not None and high is not None:
        with localcontext(prec=1000):
            return f"{(low + high) / 2:f}", f"{abs(high - low) / 2:f}"
    value, _colon, tolerance = text.translate(_RESTORED).partition(":")
    return value, tolerance
