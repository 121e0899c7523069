"""Checks the keys of a reading with the marker, and finds which decimal mark they use."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from notebooks_app.formats.entries import model_answer_warning, setting_warning
from notebooks_app.formats.reading import Item, Reading, excerpt
from progressive.limits import ANSWER_CHARS
from progressive.marking import MarkingSettings, check_settings
from progressive.marking.keys import Key, unreadable_keys

# 1,250 and 1.250 could be either. 1,2,3 and 1.2.3 are neither.
_DECIMAL = r"(?<![\d.,])(?:0{0}\d+|\d+{0}(?:\d\d?|\d{{4,}})|\d{{1,3}}(?:{1}\d{{3}})+{0}\d+)(?![.,]?\d)"
_WITH_COMMA, _WITH_POINT = re.compile(_DECIMAL.format(",", r"\.")), re.compile(_DECIMAL.format(r"\.", ","))
_BRACKETED = re.compile(r"[(\[{<][^()\[\]{}<>;]*[)\]}>]")
_ASKS_FOR_LIST = re.compile(
    r"\b(?:roots|solutions|factors|multiples|list|values|terms|numbers|coordinates|order|primes|ratio"
    r"|what are|[a-z] and [a-z])\b|[a-z](?:\^\{?2|²)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)+")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")


def check_keys(reading: Reading, decimal_comma: bool | None) -> None:
    """A key, other answer or unit that cannot be read is taken off its item, which gets a warning."""
    reading.decimal_comma = _uses_comma(reading.items) if decimal_comma is None else decimal_comma
    comma = bool(reading.decimal_comma)
    items = [respelt(item, comma=True) if comma and item.key_has_point else item for item in reading.items]
    units = {item.draft.marking.required_unit for item in items} - {""}
    unit_problems = {unit: check_settings(MarkingSettings(required_unit=unit)) for unit in units}
    items = [_with_known_unit(item, unit_problems) for item in items]
    problems = unreadable_keys(key for item in items for key in _keys(item, comma) if key.text)
    reading.items = [_without(problems, item, comma) for item in items] if problems else items


def respelt(item: Item, *, comma: bool) -> Item:
    """With its answers changed to a decimal comma, or from one."""
    draft = item.draft
    if draft.has_formula_key:
        return item
    others = tuple(respell(answer, comma=comma) for answer in draft.marking.other_answers)
    draft = replace(
        draft, key=respell(draft.key, comma=comma), marking=replace(draft.marking, other_answers=others)
    )
    return replace(item, draft=draft, key_has_point=False)


def respell(key: str, *, comma: bool) -> str:
    """3.5, 1,250 and (1, 2) become 3,5, 1250 and (1; 2), or the other way."""
    if not comma:
        key = re.sub(r"(?<![\d.,])[1-9]\d{0,2}(?:\.\d{3})+(?!\d)", lambda n: n[0].replace(".", ""), key)
        key = re.sub(r"(?<=\d)\{,\}(?=\d)", ",", key)
        key = _NUMBER.sub(lambda n: n[0].replace(",", ".") if n[0].count(",") == 1 else n[0], key)
        return re.sub(r"; ?", ", ", key)
    key = _NUMBER.sub(lambda n: n[0].replace(",", "") if _GROUPED.fullmatch(n[0]) else n[0], key)
    return re.sub(r"\.(?=\d)", ",", re.sub(r"(?<!\\), ?", "; ", key))


def _uses_comma(items: list[Item]) -> bool | None:
    """The keys decide, or else the questions' own numbers. A point counts double: 2,3 may be a list."""
    typed = [item.draft for item in items if not (item.key_has_point or item.draft.has_formula_key)]
    keys = [
        draft.key for draft in typed if "," not in draft.key or not _ASKS_FOR_LIST.search(draft.whole_text)
    ]
    for texts in (keys, [item.draft.whole_text for item in items]):
        commas = sum("," in text and bool(_WITH_COMMA.search(_BRACKETED.sub("", text))) for text in texts)
        points = sum(bool(_WITH_POINT.search(text)) for text in texts)
        if commas or points:
            return commas > 2 * points
    return None


def _with_known_unit(item: Item, problems: dict[str, dict[str, str]]) -> Item:
    marking = item.draft.marking
    if not (problem := problems.get(marking.required_unit, {}).get("required_unit")):
        return item
    draft = replace(item.draft, marking=replace(marking, required_unit=""))
    return replace(
        item, draft=draft, warnings=(*item.warnings, setting_warning(marking.required_unit, problem))
    )


def _keys(item: Item, comma: bool) -> list[Key]:
    marking = item.draft.marking
    texts = ("" if item.draft.has_formula_key else item.draft.key, *marking.other_answers)
    return [Key(text[: ANSWER_CHARS + 1], comma, bool(marking.required_unit)) for text in texts]


def _without(problems: dict[Key, str], item: Item, comma: bool) -> Item:
    key, *others = keys = _keys(item, comma)
    if not any(found in problems for found in keys):
        return item
    draft, warnings = item.draft, list(item.warnings)
    if key in problems:
        warnings.append(
            model_answer_warning(draft.key)
            if draft.by_hand
            else _("The key “%(key)s” cannot be read, so it was left out. %(problem)s")
            % {"key": excerpt(draft.key, ANSWER_CHARS), "problem": problems[key]}
        )
        draft = replace(draft, key="")
    warnings += [setting_warning(other.text, problems[other]) for other in others if other in problems]
    marking = replace(
        draft.marking, other_answers=tuple(other.text for other in others if other not in problems)
    )
    return replace(item, draft=replace(draft, marking=marking), warnings=tuple(warnings))
