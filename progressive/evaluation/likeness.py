"""How like its reference a formula is written, by the measures of SpreadNaLa (Schuster and others)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from progressive.limits import FORMULA_CHARS
from progressive.spreadsheets.syntax import is_readable, tidy

_PLACEHOLDER = re.compile(r"<(?:[a-z_]{3,}\d+|cell|range|string|number|value|column|row)>", re.IGNORECASE)
# A name, which the tokenizer keeps whole. It would take the angle brackets for comparisons.
_BLANK = "_placeholder_"
_OTHER_SHEET = re.compile(r"""("(?:[^"]|"")*")|(?:'[^']+'|[\w.\[\]]+)!(?!=)""")
_TABLE_COLUMN = re.compile(r"""("(?:[^"]|"")*")|\w*\[(?:[^\[\]]|\[[^\]]*\])*\]""")


@dataclass(frozen=True)
class Likeness:
    """`distance` is in tokens. `executed` says whether the reference could be run, to judge the formula."""

    distance: int
    malformed: bool
    executed: bool

    @property
    def exact(self) -> bool:
        return self.distance == 0


@dataclass(frozen=True)
class FormulaReport:
    """Shares and a mean over all `formulas`. `execution_accuracy` is over the `executed` ones."""

    formulas: int
    exact_match: float
    edit_distance: float
    malformed: float
    executed: int
    execution_accuracy: float | None


def has_placeholders(reference: str) -> bool:
    return bool(_PLACEHOLDER.search(reference))


def likeness(formula: str, reference: str, *, executed: bool) -> Likeness:
    plain = _TABLE_COLUMN.sub(lambda found: found[1] or _BLANK, _OTHER_SHEET.sub(r"\1", formula))
    distance = _distance(_tokens(formula), _tokens(_PLACEHOLDER.sub(_BLANK, reference)))
    return Likeness(distance, not is_readable(plain), executed)


def summarise_formulas(results: Sequence[tuple[Likeness, bool]]) -> FormulaReport:
    """Each comes with whether it was right."""
    executed = [right for one, right in results if one.executed]
    return FormulaReport(
        formulas=len(results),
        exact_match=fmean(one.exact for one, _ in results),
        edit_distance=fmean(one.distance for one, _ in results),
        malformed=fmean(one.malformed for one, _ in results),
        executed=len(executed),
        execution_accuracy=fmean(executed) if executed else None,
    )


def _tokens(formula: str) -> list[str]:
    from openpyxl.formula.tokenizer import Tokenizer, TokenizerError

    text = "=" + tidy(formula[: FORMULA_CHARS + 1]).removeprefix("=")
    try:
        tokens = [token.value for token in Tokenizer(text).items]
    except (TokenizerError, IndexError):
        # It gives up on a stray bracket or quotation mark.
        tokens = re.findall(r'"[^"]*"?|[\w$:.!#]+\(?|<>|<=|>=|\S', text[1:])
    return [token.lower() for token in tokens if token.strip()]


def _matches(token: str, wanted: str) -> bool:
    if _BLANK not in wanted:
        return token == wanted
    if wanted.strip('"') == _BLANK:
        return True
    return bool(re.fullmatch(".+".join(map(re.escape, wanted.split(_BLANK))), token, re.DOTALL))


def _distance(tokens: list[str], reference: list[str]) -> int:
    """Levenshtein's."""
    row = list(range(len(reference) + 1))
    for count, token in enumerate(tokens, 1):
        above, row = row, [count]
        for index, wanted in enumerate(reference):
            row.append(min(above[index] + (not _matches(token, wanted)), above[index + 1] + 1, row[-1] + 1))
    return row[-1]
