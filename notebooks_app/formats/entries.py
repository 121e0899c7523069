"""A question as a file gives it, all in text, and the item that it becomes."""

import re
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from notebooks_app.drafts import Draft
from notebooks_app.formats.reading import Item, Reading, excerpt
from notebooks_app.formats.table_cells import table_from_cell
from notebooks_app.models import Figure
from progressive.limits import ANSWER_CHARS, QUESTION_CHARS
from progressive.marking import Form, MarkingSettings
from progressive.marking.settings import DEFAULTS, check_precision
from progressive.sheet_questions import fault_in_key, stored_key
from progressive.spreadsheets import BadTable

_TAG_CHARS = _UNIT_CHARS = 50
_MOST_TAGS = _MOST_OTHER_ANSWERS = 20
_START = r"(?:^|[.?!:;,)\n]\s*|\b(?:hence|and|then|to)\s+)"
_PROOF = re.compile(
    rf"{_START}(?:prove|disprove|show(?:,? [^.?]{{1,40}}?)? (?:that|why)|verify that|construct|bisect)\b"
    r"|\b(?:give|write|complete) (?:a|an|the) (?:\w+ )?proof\b|\bruler and (?:a pair of )?compass",
    re.IGNORECASE,
)
_DRAWING = re.compile(
    rf"{_START}(?:draw|sketch|plot|shade|explain|justify|describe|give (?:a reason|reasons))\b", re.IGNORECASE
)
_ASKS_FOR_VALUE = re.compile(
    r"\b(?:find|calculate|work out|solve|evaluate|what|which|how (?:many|much|long|far)|simplify|write down"
    r"|determine|estimate)\b",
    re.IGNORECASE,
)
_PROSE = re.compile(r"\n|\b(?:proof|see|shown|diagram|qed|vary)\b", re.IGNORECASE)
_WORD = re.compile(r"(?<!\\)\b[^\W\d_]{2,}\b")
_NO_KEY = re.compile(r"[-–—?]*|n/?a|tb[cd]|[_.… ]{3,}", re.IGNORECASE)
_ONE_VALUE = re.compile(r"(?:[a-zA-Z] ?= ?)?-?\d+(?:[.,/]\d+)?")
_FORMS = {"simplest": Form.LOWEST_TERMS, "factor": Form.FACTORISED, "scientific": Form.STANDARD_FORM} | {
    form.value.partition("_")[0]: form for form in Form
}


@dataclass
class Entry:
    """`by_hand` is None where the file does not say, and then the question's words decide.

    `working` holds the lines that came after the key's own.
    """

    where: str
    text: str = ""
    key: str = ""
    working: list[str] = field(default_factory=list)
    stem: str = ""
    part: str = ""
    tags: list[str] = field(default_factory=list)
    other_answers: list[str] = field(default_factory=list)
    tolerance: str = ""
    unit: str = ""
    decimal_places: str = ""
    significant_figures: str = ""
    form: str = ""
    rounding_from_text: bool = True
    by_hand: bool | None = None
    key_has_point: bool = False
    table: str = ""
    figures: list[Figure] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add_to(self, reading: Reading) -> None:
        text, stem, key = self.text.strip(), self.stem.strip(), self.key.strip()
        if not text:
            text, stem = stem, ""
        if not text and self.figures:
            text = _("Answer the question in the picture.")
        length = len(text) + (len(stem) + 2 if stem else 0)
        if not text:
            reason = _("There is an answer, “%s”, but no question. Add one or delete it.") % excerpt(key)
            reading.skip(
                self.where, " ".join([reason if key else _("The question is empty."), *self.warnings])
            )
        elif length > QUESTION_CHARS:
            reason = _("The question is too long: the limit is %s characters. Shorten it.")
            reading.skip(self.where, reason % f"{QUESTION_CHARS:,}")
        elif self.table:
            self._add_with_table(reading, self._item(stem, text, ""), key)
        else:
            reading.add(self._item(stem, text, "" if _NO_KEY.fullmatch(key) else key))

    def _add_with_table(self, reading: Reading, item: Item, key: str) -> None:
        try:
            table = table_from_cell(self.table)
        except BadTable as problem:
            reading.skip(self.where, _("Its table cannot be read. %s") % problem)
            return
        key, warnings = stored_key(key, table), item.warnings
        if key and (fault := fault_in_key(key, DEFAULTS, table)):
            warning = _("The key “%(key)s” cannot be used, so it was left out. %(problem)s")
            key, warnings = "", (*warnings, warning % {"key": excerpt(key, ANSWER_CHARS), "problem": fault})
        draft = replace(item.draft, key=key, table=table, by_hand=bool(self.by_hand))
        reading.add(replace(item, draft=draft, warnings=warnings))

    def _item(self, stem: str, text: str, key: str) -> Item:
        by_hand = _is_by_hand(stem, text, key) if self.by_hand is None else self.by_hand
        if by_hand and (self.working or _is_prose(key)):
            self.warnings.append(model_answer_warning("\n".join([key, *self.working])))
            key = ""
        elif self.working:
            self.warnings.append(
                _("Only the start of the answer is the key. This was left out: “%s”")
                % excerpt(" ".join(self.working), ANSWER_CHARS)
            )
        if "\ufffd" in stem + text:
            self.warnings.append(_("A character could not be read, and shows as �. Type it in again."))
        marking, tags, figures = self._marking(), self._tags(), tuple(dict.fromkeys(self.figures))
        lines = re.split(r"\s*\n\s*", key)
        key = ("; " if all(map(_ONE_VALUE.fullmatch, lines)) else " ").join(lines)
        draft = Draft(text, key, marking, self.rounding_from_text, tags, stem, self.part, figures, by_hand)
        return Item(self.where, draft, tuple(dict.fromkeys(self.warnings)), self.key_has_point)

    def _tags(self) -> tuple[str, ...]:
        tags = list(dict.fromkeys(filter(None, (" ".join(tag.lower().split()) for tag in self.tags))))
        kept = [tag for tag in tags if len(tag) <= _TAG_CHARS][:_MOST_TAGS]
        if kept != tags:
            self.warnings.append(
                _("Some tags were left out. Use up to %(tags)s, of up to %(chars)s characters each.")
                % {"tags": _MOST_TAGS, "chars": _TAG_CHARS}
            )
        return tuple(kept)

    def _marking(self) -> MarkingSettings:
        rounding = self.decimal_places or self.significant_figures or self.tolerance
        if not (rounding or self.unit or self.form or any(self.other_answers)):
            return DEFAULTS
        others = list(dict.fromkeys(filter(None, map(str.strip, self.other_answers))))
        if len(others) > _MOST_OTHER_ANSWERS:
            self.warnings.append(_("Only the first %s other answers were kept.") % _MOST_OTHER_ANSWERS)
        form = next((form for word, form in _FORMS.items() if word in self.form.lower()), None)
        if self.form and not form and not self.form.lower().startswith("any"):
            self._leave_out(self.form, _("A form is lowest terms, factorised, expanded, exact or standard."))
        settings = MarkingSettings(
            self._count(self.decimal_places),
            self._count(self.significant_figures),
            "" if re.fullmatch(r"0*[.,]?0*", self.tolerance) else self.tolerance,
            self.unit[: _UNIT_CHARS + 1],
            form,
            tuple(others[:_MOST_OTHER_ANSWERS]),
        )
        for name, problem in check_precision(settings).items():
            self._leave_out(str(getattr(settings, name)), problem)
            settings = replace(settings, **{name: getattr(DEFAULTS, name)})
        return settings

    def _count(self, text: str) -> int | None:
        if count := re.fullmatch(r"(-?\d{1,9})(?:[.,]0+)? ?[a-zA-Z. ]*", text):
            return int(count[1])
        if text:
            self._leave_out(text, _("Give the rounding as a whole number."))
        return None

    def _leave_out(self, value: str, problem: str) -> None:
        self.warnings.append(setting_warning(value, problem))


def setting_warning(value: str, problem: str) -> str:
    return _("The setting “%(value)s” was left out. %(problem)s") % {
        "value": excerpt(value),
        "problem": problem,
    }


def model_answer_warning(answer: str) -> str:
    return (
        _("This is checked by hand, so its model answer is not a key. Use it in the worked solution: “%s”")
        % answer[:QUESTION_CHARS]
    )


def _is_by_hand(stem: str, text: str, key: str) -> bool:
    """A proof, a construction or a drawing, unless a value is asked for too."""
    asked = text if re.search(r"[a-zA-Z]{4}", text) else f"{stem}\n{text}"
    has_value = bool(key) and not _is_prose(key)
    if _PROOF.search(asked):
        return not (has_value and _ASKS_FOR_VALUE.search(asked))
    return bool(_DRAWING.search(asked)) and not has_value and not _ASKS_FOR_VALUE.search(asked)


def _is_prose(key: str) -> bool:
    return len(key) > ANSWER_CHARS or bool(_PROSE.search(key)) or len(_WORD.findall(key)) >= 4
