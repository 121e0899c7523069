"""Questions as Moodle XML: numerical where Moodle can mark the key as a number, else short answer."""

import base64
import re
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from html import escape

from lxml import etree

from notebooks_app.drafts import Draft
from notebooks_app.formats.handout import Entry, Handout, image_name, xml_safe
from notebooks_app.formats.prose import key_markdown, rounded_key, solution_markdown, with_table
from progressive.marking import Form, MarkingSettings, Verdict, mark, with_asked_rounding
from progressive.marking.settings import UNROUNDED_FIGURES, read_tolerance

_AMOUNT = re.compile(
    r"(?:[a-zA-Z] ?= ?)?(?P<sign>[$£€¥₹]?) ?"
    r"(?P<number>-?(?:[1-9]\d{0,2}(?:[, ]\d{3})+|\d+)(?:\.\d+)?|-?\.\d+)(?:/(?P<over>[1-9]\d*))?"
    r" ?(?P<unit>(?:[^\W\d]|[%°$£€¥₹])[^,;=]*)?",
    re.ASCII,
)
# Moodle compares doubles, and forgives a difference in the fifteenth digit.
_MOST_DIGITS = 13
_EXACT = Context(prec=2100, rounding=ROUND_HALF_UP)
_NUMERIC_FORMS = {None, Form.EXACT}
_LAST_FIGURE = f"1e-{UNROUNDED_FIGURES - 3}%"


@dataclass(frozen=True)
class _Number:
    value: Decimal
    tolerance: Decimal
    unit: str
    unit_first: bool
    from_fraction: bool

    @property
    def fits_a_double(self) -> bool:
        return bool(self.tolerance) or len(self.value.normalize(_EXACT).as_tuple().digits) <= _MOST_DIGITS


def write_moodle(handout: Handout) -> bytes:
    quiz = etree.Element("quiz")
    category = etree.SubElement(quiz, "question", type="category")
    _text(category, "category", f"$course$/top/{handout.title.replace('/', '//')}")
    for entry in handout.entries:
        _question(quiz, entry, handout)
    return etree.tostring(quiz, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _question(quiz: etree._Element, entry: Entry, handout: Handout) -> None:
    draft, solution = entry.draft, entry.solution
    question = etree.SubElement(quiz, "question")
    _text(question, "name", entry.label)
    _question_text(question, draft, handout)
    feedback = solution_markdown(solution) if solution else ""
    _text(question, "generalfeedback", _html(feedback, handout), format="html")
    _values(question, defaultgrade="1", penalty="0.3333333", hidden="0")
    if draft.by_hand or not draft.key or draft.table is not None:
        _essay(question, _html(key_markdown(draft, handout.decimal_comma), handout))
    else:
        _answers(question, draft, handout.decimal_comma)
        for hint in solution.hints if solution else ():
            _text(question, "hint", _html(hint, handout), format="html")
    if draft.tags:
        tags = etree.SubElement(question, "tags")
        for tag in draft.tags:
            _text(tags, "tag", tag)


def _question_text(question: etree._Element, draft: Draft, handout: Handout) -> None:
    html = f'<div class="stem">{_html(draft.stem, handout)}</div>' if draft.stem else ""
    html += _html(with_table(draft.text, draft.table), handout)
    images = {figure.digest: handout.images[figure.digest] for figure in draft.figures}
    for figure in draft.figures:
        source = f"@@PLUGINFILE@@/{image_name(images[figure.digest])}"
        html += f'<p><img src="{source}" alt="{escape(figure.description)}" class="img-fluid"></p>'
    element = _text(question, "questiontext", html, format="html")
    for image in images.values():
        file = etree.SubElement(element, "file", name=image_name(image), path="/", encoding="base64")
        file.text = base64.b64encode(image.data).decode()


def _essay(question: etree._Element, key: str) -> None:
    question.set("type", "essay")
    _values(question, responseformat="editor", responserequired="0", responsefieldlines="15")
    _values(question, attachments="1", attachmentsrequired="0")
    _text(question, "graderinfo", key, format="html")
    _text(question, "responsetemplate", "", format="html")


def _answers(question: etree._Element, draft: Draft, decimal_comma: bool) -> None:
    settings = replace(draft.marking, decimal_comma=decimal_comma)
    if draft.rounding_from_text:
        settings = with_asked_rounding(settings, draft.whole_text)
    keys = [draft.key, *settings.other_answers]
    roundings = _roundings(draft.key, settings)
    if roundings and all(_number(each, settings) for each in roundings):
        # One margin around the key would let wrong roundings in, so each right one is an answer.
        keys, roundings = [*roundings, *settings.other_answers], []
        settings = replace(settings, tolerance=_LAST_FIGURE)
    keys += roundings
    found = [_number(key, settings) for key in keys]
    numbers = [number for number in found if number and number.fits_a_double]
    # Moodle's number field refuses 3/4, so a fraction is a number only where a decimal is what is asked for.
    wants_decimal = settings.rounds or bool(settings.tolerance)
    if (
        len(numbers) == len(keys)
        and len({number.unit for number in numbers}) == 1
        and settings.required_form in _NUMERIC_FORMS
        and (wants_decimal or not any(number.from_fraction for number in numbers))
    ):
        _numerical(question, numbers, settings.required_unit)
        return
    question.set("type", "shortanswer")
    _values(question, usecase="0")
    for text in _spellings(keys, found, draft, settings):
        _text(question, "answer", text.replace("*", r"\*"), fraction="100", format="moodle_auto_format")


def _roundings(key: str, settings: MarkingSettings) -> list[str]:
    """Those that a tolerance such as "3 s.f." admits, up to where `_LAST_FIGURE` covers the rest."""
    if not (fewest := settings.fewest_figures):
        return []
    counts = range(fewest, max(fewest, UNROUNDED_FIGURES) + 1)
    return list(dict.fromkeys(rounded_key(key, count, settings.decimal_comma) for count in counts))


def _numerical(question: etree._Element, numbers: list[_Number], required_unit: str) -> None:
    question.set("type", "numerical")
    for number in numbers:
        answer = _text(question, "answer", f"{number.value:f}", fraction="100", format="moodle_auto_format")
        _values(answer, tolerance=f"{number.tolerance.normalize(_EXACT):f}")
    if unit := numbers[0].unit or required_unit:
        units = etree.SubElement(question, "units")
        _values(etree.SubElement(units, "unit"), multiplier="1", unit_name=unit)
    _values(
        question,
        unitgradingtype="1" if required_unit else "0",
        unitpenalty="1" if required_unit else "0",
        showunits="0" if unit else "3",
        unitsleft="1" if numbers[0].unit_first else "0",
    )


def _spellings(
    keys: list[str], numbers: list[_Number | None], draft: Draft, settings: MarkingSettings
) -> list[str]:
    """Moodle matches a short answer letter for letter, so it is also given the likeliest right spellings."""
    others = [re.sub(r" ?([=+\-*/^,;:<>]) ?", r"\1", key) for key in keys]
    for number in filter(None, numbers):
        others.append(f"{number.value:f}".replace(".", "," if settings.decimal_comma else "."))
    right = [
        other
        for other in dict.fromkeys(others)
        if other not in keys
        and mark(draft.key, other, settings, question=draft.whole_text).verdict is Verdict.CORRECT
    ]
    return list(dict.fromkeys([*keys, *right]))


def _number(key: str, settings: MarkingSettings) -> _Number | None:
    """The key as one decimal number, rounded as the settings ask, if that is all that it is."""
    plain = key.strip().replace("−", "-")
    if settings.decimal_comma:
        plain = plain.translate(str.maketrans(",.", ".,"))
    match = _AMOUNT.fullmatch(plain)
    if not match:
        return None
    digits = re.sub("[, ]", "", match["number"])
    unit = match["sign"] or (match["unit"] or "").strip()
    if not re.fullmatch(r"-?\d+", plain):
        # Only the marker can tell the unit of "5 m" from the letter of "5x" and the word of "5 million".
        bare = digits.replace(".", "," if settings.decimal_comma else ".")
        bare += f"/{match['over']}" if match["over"] else ""
        if mark(key, bare, MarkingSettings(decimal_comma=settings.decimal_comma)).verdict != Verdict.CORRECT:
            return None
    exact = Fraction(digits) / int(match["over"] or 1)
    value = _decimal(exact) if match["over"] else Decimal(digits)
    margin = Decimal(0)
    if tolerance := read_tolerance(settings.tolerance):
        margin = _decimal(tolerance.amount * (abs(exact) if tolerance.relative else 1))
    if settings.decimal_places is not None:
        value = value.quantize(Decimal(1).scaleb(-settings.decimal_places), context=_EXACT)
    elif settings.significant_figures:
        value = Context(prec=settings.significant_figures, rounding=ROUND_HALF_UP).plus(value)
    elif value != exact:
        if not margin:
            return None
        value, margin = Context(prec=_MOST_DIGITS).plus(value), Context(prec=_MOST_DIGITS).plus(margin)
    return _Number(value, margin, unit, bool(match["sign"]), bool(match["over"]))


def _decimal(fraction: Fraction) -> Decimal:
    return _EXACT.divide(Decimal(fraction.numerator), Decimal(fraction.denominator))


def _html(markdown: str, handout: Handout) -> str:
    return handout.render(markdown, _for_mathjax).strip()


def _for_mathjax(latex: str, *, block: bool = False) -> str:
    source = escape(re.sub(r"(?<!\\)%", r"\\%", latex), quote=False)
    return rf"\[{source}\]" if block else rf"\({source}\)"


def _text(parent: etree._Element, tag: str, text: str, **attributes: str) -> etree._Element:
    element = etree.SubElement(parent, tag, attributes)
    _values(element, text=text)
    return element


def _values(parent: etree._Element, **values: str) -> None:
    for tag, value in values.items():
        etree.SubElement(parent, tag).text = xml_safe(value)
