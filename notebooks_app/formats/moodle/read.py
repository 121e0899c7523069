"""Reads Moodle XML: numerical, short-answer and essay questions."""

import re
from decimal import Decimal
from functools import lru_cache

from django.utils.translation import gettext as _
from lxml import etree

from notebooks_app.formats.entries import Entry, model_answer_warning
from notebooks_app.formats.markup import END_OF_STEM, Markup, has_markup
from notebooks_app.formats.moodle import answers
from notebooks_app.formats.reading import Choices, Reading, check_count
from notebooks_app.formats.source import Element, Source, parse_xml, tidy
from notebooks_app.refusal import Refusal
from progressive.marking import MarkingSettings, check_settings

_PART_NAME = re.compile(r"\d+ \(([\w.]{1,10})\)")
_MARKDOWN_IMAGE = re.compile(r"!\[([^\]\n]{0,300})\]\(([^)\s]+)\)")


def recognises(source: Source) -> bool:
    return bool(re.match(r"\s*<(?:\?xml|!--|!doctype|quiz\b|html\b)", source.text, re.IGNORECASE))


def read(source: Source, choices: Choices) -> Reading:
    reading, tags, count, with_feedback = Reading(), list[str](), 0, 0
    for question in _quiz(source).iterfind("question"):
        kind = question.get("type", "")
        if kind == "category":
            tags = answers.category_tags(_text(question, "category"))
            continue
        check_count(count := count + 1)
        entry = Entry(
            _("Question %(number)s (line %(line)s)") % {"number": count, "line": question.sourceline}
        )
        if kind not in {"numerical", "shortanswer", "essay"}:
            reading.skip(entry.where, answers.unsupported(kind, _text(question, "name")))
            continue
        entry.text = _wording(question.find("questiontext"), entry, reading)
        if part := _PART_NAME.fullmatch(_text(question, "name")):
            entry.part = part[1]
            entry.stem, _mark, entry.text = entry.text.rpartition(END_OF_STEM)
        entry.tags = [*tags, *(tag.findtext("text", "") for tag in question.iterfind("tags/tag"))]
        if kind == "essay":
            entry.by_hand = True
            if model := _wording(question.find("graderinfo"), Entry(""), Reading()):
                entry.warnings.append(model_answer_warning(model))
        else:
            entry.by_hand = False
            answers.set_answers(
                entry, [*map(_answer, question.iterfind("answer"))], numerical=kind == "numerical"
            )
            _set_unit(entry, question)
        with_feedback += any(_text(question, name) for name in ("generalfeedback", "hint", "answer/feedback"))
        entry.text = entry.text.replace(END_OF_STEM, "")
        entry.add_to(reading)
    if with_feedback:
        reading.notes.append(answers.feedback_note(with_feedback))
    return reading


def _quiz(source: Source) -> Element:
    other = Refusal(_("This is not Moodle XML. In Moodle's question bank, export as “Moodle XML format”."))
    if "<quiz" not in source.text:
        raise other
    try:
        root = parse_xml(source.text.lstrip().encode())
    except etree.XMLSyntaxError as error:
        raise Refusal(
            _("The XML is broken at line %s, so nothing was read. Export it from Moodle again.")
            % error.lineno
        ) from None
    if root.tag != "quiz":
        raise other
    return root


def _text(parent: Element, name: str) -> str:
    return tidy(parent.findtext(f"{name}/text", "")).strip()


def _wording(element: Element | None, entry: Entry, reading: Reading) -> str:
    holder = None if element is None else element.find("text")
    if element is None or holder is None:
        return ""
    # HTML is normally escaped, but a file written by hand may hold it as elements.
    text = (holder.text or "") + "".join(etree.tostring(child, encoding="unicode") for child in holder)
    markup = Markup(
        reading, entry, {file.get("name", ""): file.text or "" for file in element.iterfind("file")}
    )
    if element.get("format") not in {"plain_text", "markdown"} and has_markup(text):
        return markup.markdown(text)
    for description, address in _MARKDOWN_IMAGE.findall(text):
        markup.add_image(address, description)
    for tag in re.findall(r"<img\b[^<>]*>", text):
        text = text.replace(tag, markup.markdown(tag))
    return tidy(_MARKDOWN_IMAGE.sub("", text))


def _answer(answer: Element) -> answers.Answer:
    credit = answers.number(answer.get("fraction", "100")) or Decimal(0)
    return answers.Answer(_text(answer, "."), credit, answer.findtext("tolerance", ""))


def _set_unit(entry: Entry, question: Element) -> None:
    """The unit with multiplier 1 is the key's. Moodle requires it only where it is graded."""
    units = question.findall("units/unit")
    units.sort(key=lambda unit: answers.number(unit.findtext("multiplier", "1")) != 1)
    unit = units[0].findtext("unit_name", "").strip() if units and entry.key else ""
    if not unit:
        return
    if question.findtext("unitgradingtype", "0").strip() not in {"", "0"} or not _is_known(unit):
        entry.unit = unit
    if _is_known(unit):
        pattern = "{1}{0}" if unit in "$£€¥₹" else "{0}{1}" if unit in "%°" else "{0} {1}"
        entry.key = pattern.format(entry.key, unit)
        entry.other_answers = [pattern.format(answer, unit) for answer in entry.other_answers]


@lru_cache(maxsize=256)
def _is_known(unit: str) -> bool:
    return not check_settings(MarkingSettings(required_unit=unit))
