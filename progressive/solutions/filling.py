"""Fills a script's references from the executed trace."""

import re
from dataclasses import replace

from progressive.marking import MarkingSettings
from progressive.program.execution import Value
from progressive.sheet_questions import is_formula
from progressive.solutions.answer_forms import AnswerForm, answer_as_asked, form_of
from progressive.solutions.approximations import as_key, marking_for
from progressive.solutions.script import REFERENCE, RESULT, Basis, Script, ScriptStep
from progressive.solutions.worked import Worked, WorkedStep

_MATHS = re.compile(
    r"(\\\(.+?\\\)|\\\[.+?\\\]|\$\$.+?\$\$|(?<![\\\d])\$(?![\s$])[^$\n]+?(?<![\s\\])\$(?![\d[]))", re.DOTALL
)
_AMOUNT = re.compile(rf"(?P<currency>\\?[$£€₹])?{REFERENCE.pattern}", re.IGNORECASE)
_MONEY_FOLLOWS = re.compile(r" ?(?:[€$]|(?:dollars|euros)\b)")
_DECIMAL = re.compile(r"-?\d+(?:[.,]\d+)?")
_POINT = re.compile(r"(?<=\d)\.(?=\d)")
_PROPERTY = re.compile(r'"?(\w+)"?: ?')


def fill(script: Script, basis: Basis) -> Worked:
    """A reference to a step that is not there is left as it was typed."""
    asked = answer_as_asked(basis)
    steps = [_bare_step(number, step, basis, asked) for number, step in enumerate(script.steps, 1)]
    answer = asked and as_written(asked, basis)
    filler = _Filler(steps, answer, _thousands_mark(basis))
    return Worked(
        steps=tuple(
            replace(step, words=filler.plain(step.words), cited=filler.cited(step.words)) for step in steps
        ),
        conclusion=filler.plain(script.conclusion),
        hints=tuple(map(filler.plain, script.hints)),
        answer=answer,
        computed=basis.execution is not None,
        cited_conclusion=filler.cited(script.conclusion),
        cited_hints=tuple(map(filler.cited, script.hints)),
        formula="" if basis.table is None else basis.program,
    )


def key_of(basis: Basis) -> str:
    """What to mark against: the question's key, or else the answer. Empty where there is neither.

    An approved formula goes before a key that is only a result, since it also holds for other values.
    """
    if basis.table is not None:
        return basis.key if is_formula(basis.key) else basis.program or basis.key
    if basis.key.strip() or (answer := answer_as_asked(basis)) is None:
        return basis.key
    text = as_written(replace(answer, text=as_key(answer)), basis).text
    return _PROPERTY.sub(r"\1 = ", text[1:-1]).strip() if text.startswith("{") else text


def marking_of(basis: Basis) -> MarkingSettings:
    """The settings that go with `key_of`."""
    if basis.table is not None:
        return basis.marking
    return marking_for(basis.answer, basis.question, basis.key, basis.marking)


def as_written(value: Value, basis: Basis) -> Value:
    """With the notebook's decimal mark."""
    if not basis.marking.decimal_comma or (basis.table is not None and not _DECIMAL.fullmatch(value.text)):
        return value
    text, decimal = (_POINT.sub(",", text.replace(", ", "; ")) for text in (value.text, value.decimal))
    return Value(text, value.exact, _latex_with_commas(value.latex), decimal)


def _latex_with_commas(latex: str) -> str:
    return _POINT.sub("{,}", re.sub(r"(?<![\\{]),(?=\\ | [-\d\\])", ";", latex))


def _bare_step(number: int, step: ScriptStep, basis: Basis, answer: Value | None) -> WorkedStep:
    execution = basis.execution
    if execution is None or step.source is None or step.source > len(execution.steps):
        return WorkedStep(number, step.words)
    if basis.table is not None:
        part = execution.steps[step.source - 1]
        return WorkedStep(
            number, step.words, value=part.value and as_written(part.value, basis), formula=part.code
        )
    is_scaled = answer != basis.answer and form_of(basis) is AnswerForm.PERCENTAGE
    if step.source == RESULT:
        unrounded = execution.answer
        working, value = unrounded.latex if unrounded and unrounded != answer else "", answer
        if unrounded and not unrounded.exact:
            working = re.sub(r"(\.0*\d{10})\d+", r"\1\\ldots", working)
        working += r" \times 100" * is_scaled
    else:
        working, value = execution.steps[step.source - 1].working, execution.steps[step.source - 1].value
        if answer and value == basis.answer and working not in {"", answer.latex} and not is_scaled:
            value = answer
    if basis.marking.decimal_comma:
        working = _latex_with_commas(working)
    return WorkedStep(number, step.words, working, value and as_written(value, basis))


class _Filler:
    def __init__(self, steps: list[WorkedStep], answer: Value | None, thousands_mark: str) -> None:
        self._thousands_mark = thousands_mark
        self._values = {step.number: step.value for step in steps if step.value}
        self._workings = {step.number: Value("", latex=step.working) for step in steps if step.working}
        self._answer = answer
        giving = [number for number, value in self._values.items() if value == answer]
        self._answers_step = max(giving, default=len(steps))

    def plain(self, text: str) -> str:
        return self._fill(text, cite=False)

    def cited(self, text: str) -> str:
        return self._fill(text, cite=True)

    def _find(self, match: re.Match[str]) -> tuple[int, Value | None]:
        if match["step"]:
            found = self._values if match["kind"].lower() == "step" else self._workings
            return int(match["step"]), found.get(int(match["step"]))
        return self._answers_step, self._answer

    def _fill(self, text: str, *, cite: bool) -> str:
        return "".join(
            self._in_maths(piece, cite)
            if index % 2
            else _AMOUNT.sub(lambda m: self._in_words(m, cite), piece)
            for index, piece in enumerate(_MATHS.split(text))
        )

    def _in_maths(self, maths: str, cite: bool) -> str:
        numbers = []

        def latex(match: re.Match[str]) -> str:
            number, value = self._find(match)
            if value is None:
                return match[0]
            numbers.append(number)
            bracketed = _needs_brackets(value, match)
            return rf"\left({value.latex}\right)" if bracketed else f"{{{value.latex or value.text}}}"

        filled = REFERENCE.sub(latex, maths)
        return filled + "".join(f"[](#step-{number})" for number in dict.fromkeys(numbers) if cite)

    def _in_words(self, match: re.Match[str], cite: bool) -> str:
        number, value = self._find(match)
        if value is None:
            return match[0]
        currency = match["currency"] or ""
        if cite or not _DECIMAL.fullmatch(value.text):
            currency = currency.removeprefix("\\").replace("$", r"\$")
        if _DECIMAL.fullmatch(value.text):
            is_money = bool(currency or _MONEY_FOLLOWS.match(match.string, match.end()))
            digits = _grouped(_digits(value, is_money=is_money), self._thousands_mark)
            shown = f"−{currency}{digits}" if value.text.startswith("-") else currency + digits
        elif value.latex:
            shown = rf"{currency}\({value.latex}\)"
        else:
            shown = currency + re.sub(r"([\\`*_\[\]<$])", r"\\\1", value.text)
        if _needs_brackets(value, match):
            shown = f"({shown})"
        if not cite:
            return shown
        # Brackets within maths would end a link's text early.
        return f"{shown}[](#step-{number})" if "[" in shown or "]" in shown else f"[{shown}](#step-{number})"


def _thousands_mark(basis: Basis) -> str:
    """Long numbers are written as the question writes them."""
    mark = "." if basis.marking.decimal_comma else ","
    return mark if re.search(rf"\d[{mark}]\d{{3}}(?!\d)", basis.question) else ""


def _grouped(digits: str, mark: str) -> str:
    return re.sub(r"^\d{5,}", lambda whole: re.sub(r"\B(?=(?:\d{3})+$)", mark, whole[0]), digits)


def _digits(value: Value, *, is_money: bool) -> str:
    digits = value.text.removeprefix("-")
    if is_money and re.search(r"[.,]\d$", digits):
        return digits + "0"
    if not value.exact and len(digits.strip("0.,")) > 14:
        return re.sub(r"([.,]0*\d{8})\d+", r"\1…", digits)
    return digits


def _needs_brackets(value: Value, match: re.Match[str]) -> bool:
    """Whether the value would change its meaning beside the signs that stand round it."""
    before, after = match.string[: match.start()].rstrip(), match.string[match.end() :].lstrip()
    is_raised = after.startswith(("^", "²", "³"))
    follows_sign = bool(re.search(r"(?:\S\s*[-−+]|[×÷/]|\\times|\\cdot|\\div)$", before))
    if re.search(r" [-+×] |\d \d+/", value.text) and "=" not in value.text:
        return is_raised or follows_sign or after.startswith(("×", "÷", "/", r"\times", r"\cdot", r"\div"))
    if value.text.startswith("-"):
        return is_raised or follows_sign
    return "/" in value.text and (is_raised or before.endswith("/"))
