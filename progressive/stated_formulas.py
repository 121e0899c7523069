"""Finds spreadsheet formulas in prose, so that a hint or a tutor's reply cannot give the right one away."""

import re
from collections.abc import Sequence

from progressive.spreadsheets import Table, evaluate_formula, tidy

_CELL = r"\$?[A-Z]{1,2}\$?\d+"
_REFERENCE = rf"(?:{_CELL}(?: ?: ?{_CELL})?|\$?[A-Z]{{1,2}}:\$?[A-Z]{{1,2}})(?!\w)"
_TEXT = r'"[^"\n]*"'
_TOKEN = re.compile(
    rf"(?P<call>(?<![\w.])[A-Z][A-Z0-9.]+\()|(?<!\w)(?P<reference>{_REFERENCE})|\d+(?:\.\d+)?%?|{_TEXT}"
    r"|(?P<sign>[-+*/^&<>=])|[()]|\S",
    re.IGNORECASE,
)
_AS_TYPED = str.maketrans({"×": "*", "÷": "/", "−": "-", "“": '"', "”": '"', "`": " ", "\\": None})
_AS_WRITTEN = (
    (r"\*\*+|\\[][()]|\\(?:left|right)\b", " "),
    (r"\\(?:times|cdot)(?![a-z])", "*"),
    (r"\\div(?![a-z])", "/"),
    (r"\\(?:text[a-z]*|math[a-z]+|operatorname)\{([^{}]*)\}", r"\1"),
    (r"(?<=[A-Z])_(?:\{(\d+)\}|(\d+))", r"\1\2"),
    (r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)"),
    (r"\(\s*=", " ="),
    (rf"(?<=[A-Z]{{2}}) \((?={_CELL})", "("),
)
_MOST_TRIED = 12


def formulas_in(text: str) -> list[str]:
    """Each longest run that reads as a formula, with an equals sign. A lone cell is one only after that."""
    plain = _plain(text)
    return list(dict.fromkeys("=" + plain[start:end].lstrip("= ") for start, end in _spans(plain)))


def without_formulas(text: str) -> str:
    """For checks of arithmetic, which would take =B2*3 for a sum."""
    plain = _plain(text)
    spans = _spans(plain)
    for start, end in reversed(spans):
        plain = f"{plain[:start]} it {plain[end:]}"
    return plain if spans else text


def states_formula(text: str, key: str, table: Table, written: Sequence[str] = ()) -> bool:
    """Whether it has a formula with the key's result. The one that a student last wrote may be quoted."""
    found = formulas_in(text)
    if not found:
        return False
    own = next((formulas for each in reversed(written) if (formulas := formulas_in(each))), [])
    quoted = tidy(own[0]) if len(own) == 1 else ""
    result = evaluate_formula(key, table).execution.answer
    results = (evaluate_formula(each, table).execution.answer for each in found if tidy(each) != quoted)
    return len(found) > _MOST_TRIED or (result is not None and result in results)


def _plain(text: str) -> str:
    """Without Markdown and LaTeX, and without the bracket that opens an aside such as (=B2*C2)."""
    for written, typed in _AS_WRITTEN:
        text = re.sub(written, typed, text)
    return text.translate(_AS_TYPED)


def _spans(text: str) -> list[tuple[int, int]]:
    tokens, spans, index = list(_TOKEN.finditer(text)), [], 0
    while index < len(tokens):
        run = tokens[index : _end_of_run(tokens, index)]
        has_reference = any(token["reference"] for token in run)
        if any(token["call"] for token in run) or (has_reference and any(token["sign"] for token in run)):
            spans.append((run[0].start(), run[-1].end()))
            index += len(run)
        else:
            index += 1
    return spans


def _end_of_run(tokens: list[re.Match[str]], start: int) -> int:
    """Values and signs take turns, and brackets hold anything. The run ends where it was last whole."""
    end, depth, wants_value = start, 0, True
    for index in range(start, len(tokens)):
        token = tokens[index]
        opens = token[0].endswith("(")
        if depth:
            depth += opens - (token[0] == ")")
        elif token["sign"]:
            # In "B2*C2 = 12" the formula has ended, and in "D2 = B2*C2" another begins.
            if token[0] == "=" and index > start and tokens[index - 1][0] not in "<>":
                break
            # A dash or a bullet is no sign.
            if index == start and not re.match(r"=|-\S", token.string[token.start() :]):
                break
            wants_value = True
            continue
        elif wants_value and (opens or token["reference"] or re.match(r'\d|".', token[0])):
            depth = int(opens)
        else:
            break
        if not depth:
            end, wants_value = index + 1, False
    # Brackets that only enclose a remark hide no formula.
    is_remark = tokens[start][0] == "(" and end > start and any(t[0].isalpha() for t in tokens[start:end])
    return start if is_remark else end
