"""Keys and worked solutions as Markdown with maths, from which every writer starts."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from notebooks_app.drafts import Draft
from progressive.marking import MarkingSettings, read_answer, round_result, with_asked_rounding
from progressive.marking.settings import read_tolerance
from progressive.program.execution import Value
from progressive.signs import is_statement, sign_before
from progressive.solutions.worked import Worked, WorkedStep
from progressive.spreadsheets import Table, evaluate_formula

_LOOKS_LIKE_MATHS = re.compile(r"[\\^_*<>]|\d\s*/|/\s*[\d(]|sqrt|√|\bpi\b|\dpi\b|[=+]")
_MARKDOWN_SIGN = re.compile(r"([\\`*_\[\]<>$#|~&]|^[+-](?= )|(?<=\d)[.)](?= |$))")
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_BREAKS = {"+": "+", "-": "−", "=": "=", r"\times": "×", r"\div": "÷"}
_OPENS, _CLOSES = {"{", "(", "[", r"\left", r"\begin"}, {"}", ")", "]", r"\right", r"\end"}
_SIGNS = {"=": "=", "≈": r"\approx", "⇒": r"\Rightarrow"}
_LONGEST_FORMULA = 70


def by_hand_label() -> str:
    return _("Checked by the teacher, not computed.")


def literal(text: str) -> str:
    """Markdown that shows just this text."""
    return _MARKDOWN_SIGN.sub(r"\\\1", " ".join(text.split()))


def code(formula: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", formula)), default=0))
    return f"{fence} {formula} {fence}" if len(fence) > 1 else f"`{formula}`"


def with_table(text: str, table: Table | None) -> str:
    """The table follows the text as a grid, with its column letters and row numbers."""
    if not table:
        return text
    numeric = [any(row[column].is_numeric for row in table.cells) for column in range(table.width)]
    rows = [
        ["", *table.letters],
        [":-:", *("--:" if is_numeric else "---" for is_numeric in numeric)],
        *(
            [f"**{number}**", *(_cell(cell.text) for cell in row)]
            for number, row in enumerate(table.cells, 1)
        ),
    ]
    return "\n".join([text, "", *(f"| {' | '.join(row)} |" for row in rows)])


def _cell(text: str) -> str:
    # Escaped brackets would be read as maths.
    return literal(text).replace(r"\[", "&#91;").replace(r"\]", "&#93;")


def key_markdown(draft: Draft, decimal_comma: bool) -> str:
    """The key, typeset as the marker reads it where it is more than a number with a unit, or words."""
    if draft.has_formula_key:
        return code(draft.key)
    if draft.by_hand:
        return draft.key
    if _LOOKS_LIKE_MATHS.search(draft.key):
        reading = read_answer(draft.key, replace(draft.marking, decimal_comma=decimal_comma))
        if reading.latex:
            return _formula(reading.latex)
    return literal(draft.key)


def marking_markdown(draft: Draft, decimal_comma: bool) -> str:
    """What else someone who marks by hand must know: the rounding, the tolerance and the other answers."""
    settings = replace(draft.marking, decimal_comma=decimal_comma)
    if draft.rounding_from_text:
        settings = with_asked_rounding(settings, draft.whole_text)
    remarks, point = [], "," if decimal_comma else "."
    if draft.has_formula_key and (
        result := evaluate_formula(draft.key, draft.table or Table()).execution.answer
    ):
        remarks.append(_("gives %s; any formula that does the same is right") % literal(result.text))
    if settings.rounds and re.fullmatch(rf"-?\d+(?:[{point}/]\d+)?", draft.key):
        rounded = round_result(Value(draft.key.replace(point, ".")), settings)
        if not rounded.exact:
            remarks.append(_("rounded: %s") % literal(rounded.text.replace(".", point)))
    if figures := settings.fewest_figures:
        remarks.append(
            _("accept %(rounded)s, or any correct rounding to more than %(figures)s significant figures")
            % {"rounded": literal(rounded_key(draft.key, figures, decimal_comma)), "figures": figures}
        )
    elif read_tolerance(settings.tolerance):
        remarks.append(f"± {literal(settings.tolerance.lstrip('±+/- '))}")
    remarks += [
        _("or %s") % key_markdown(replace(draft, key=other), decimal_comma)
        for other in settings.other_answers
    ]
    return "; ".join(remarks)


def rounded_key(key: str, figures: int, decimal_comma: bool) -> str:
    """The key with each of its numbers rounded to so many significant figures."""
    plain = key.replace(",", ".").replace(";", ",") if decimal_comma else key
    text = round_result(Value(plain), MarkingSettings(significant_figures=figures)).text
    return text.replace(",", ";").replace(".", ",") if decimal_comma else text


def _step_maths(step: WorkedStep) -> str:
    """The step's working and its value, as one true statement."""
    working, value = step.working, step.value
    if step.formula:
        return code(step.formula) + (f" → {literal(value.text)}" if value else "")
    if value is None:
        return working and _formulas(working)
    sign = sign_before(value, working)
    if working and value.latex and len(working + value.latex) <= _LONGEST_FORMULA:
        pieces = [_formula(f"{working} {_SIGNS[sign]} {value.latex}")]
    else:
        pieces = [working and _formulas(working), sign, _value(value)]
    if about := literal(value.decimal):
        pieces.append(f"({_('about %s') % about})" if is_statement(value.decimal) else f"≈ {about}")
    return " ".join(filter(None, pieces))


def _step_markdown(step: WorkedStep) -> str:
    """A given stands on the line of its words, and a calculation on the next."""
    words, maths = step.words.strip(), _step_maths(step)
    if not (words and maths):
        return words or maths
    return f"{words}\n{maths}" if step.working or step.formula else f"{words.rstrip('.:')}: {maths}"


def solution_markdown(solution: Worked) -> str:
    steps = [
        f"{number}. " + _step_markdown(step).replace("\n", "\n" + " " * len(f"{number}. "))
        for number, step in enumerate(solution.steps, 1)
    ]
    formula = solution.formula and code(solution.formula)
    label = "" if solution.computed else f"*{by_hand_label()}*"
    return "\n\n".join(filter(None, ["\n".join(steps), formula, solution.conclusion, label]))


def _value(value: Value) -> str:
    if re.fullmatch(r"-?[\d.,]+|-?[\d/]{40,}", value.text):
        # A formula cannot break across lines, and text can.
        return value.text.replace("-", "−")
    return _formulas(value.latex) if value.latex else literal(value.text)


def _formula(latex: str) -> str:
    return rf"\({latex.strip()}\)"


def _formulas(latex: str) -> str:
    """A long formula is cut at its outermost signs, since paper has no scroll bar."""
    if len(latex) <= _LONGEST_FORMULA:
        return _formula(latex)
    pieces, piece, depth = [], "", 0
    for token in _TOKEN.findall(latex):
        depth += (token in _OPENS) - (token in _CLOSES)
        if depth == 0 and token in _BREAKS and re.search(r"[\d})\]!%]\s*$", piece):
            pieces += [_formula(piece), _BREAKS[token]]
            piece = ""
        else:
            piece += token
    return " ".join([*pieces, _formula(piece)]) if piece.strip() else _formula(latex)
