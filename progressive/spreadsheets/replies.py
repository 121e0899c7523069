"""Takes the formula out of a model's reply."""

import re

from progressive.limits import FORMULA_CHARS
from progressive.reasoning import without_reasoning
from progressive.spreadsheets.syntax import is_readable, tidy

_BLOCK = re.compile(r"```(?:[\w+-]*[ \t]*\n)?(.*?)(```|\Z)", re.DOTALL)
_QUOTED = re.compile(r"`([^`\n]+)`|\*\*(=[^\n]+?)\*\*")
_LINE = re.compile(r"^[ \t>]*(\{?=[^=\n].*)$", re.MULTILINE)
_AFTER_WORDS = re.compile(
    r"(?:^|(?<=[\s:]))(= ?[-(]*(?:[A-Za-z][\w.]*\(|\$?[A-Za-z]{1,3}\$?\d).*)", re.MULTILINE
)
_WITHOUT_SIGN = re.compile(r"[A-Za-z][\w.]*\(.*|.*\b[A-Z]{1,2}\$?\d.*", re.DOTALL)
_MOST_CHOICES = 30


def extract_formula(reply: str, cut_off: bool = False) -> str:
    """Tidied, or "" where there is none. Half a formula can be a formula, so one that was cut off is none."""
    return _chosen(_choices(reply, cut_off))


def revised_formula(reply: str, cut_off: bool, old: str) -> str:
    """A model that explains its formula also quotes it, whole or in part. That is no revision."""
    if re.search(r"formula is correct\W*$", reply, re.IGNORECASE):
        return ""
    new = _chosen(_choices(reply, cut_off))
    # Leaving out an outer function is a revision, if it has a line or a block to itself at the end.
    stands_last = tidy(without_reasoning(reply).strip("`\n ").rpartition("\n")[2]) == new
    return new if new != old and (stands_last or new[1:] not in old) else ""


def _choices(reply: str, cut_off: bool) -> list[str]:
    """Those that are set apart most clearly."""
    text = without_reasoning(reply.replace("\r\n", "\n").replace("\0", "").encode(errors="replace").decode())
    blocks = [_in_block(code) for code, closing in _BLOCK.findall(text) if closing or not cut_off]
    prose = _BLOCK.sub("\n", text)
    if cut_off:
        prose = prose.rpartition("\n")[0]
    lines = [_whole(prose, found) for found in _LINE.finditer(prose)]
    quoted = [ticked or bold for ticked, bold in _QUOTED.findall(prose)]
    for found in (
        [block for block in blocks if block],
        # What follows an opening formula only explains it.
        lines[:1] if prose.lstrip().startswith("=") else lines,
        [one for one in quoted if one.startswith("=")],
        _AFTER_WORDS.findall(prose),
        [one for one in (*quoted, prose.strip()) if _WITHOUT_SIGN.fullmatch(one) and is_readable(one)][:1],
    ):
        if found:
            return [_without_trailing_words(one.strip()) for one in found[-_MOST_CHOICES:]]
    return []


def _in_block(code: str) -> str:
    if found := _LINE.search(code):
        return _whole(code, found)
    if found := _AFTER_WORDS.search(code):
        is_script = re.search(r"\b(?:const|let|var|def|import)\s", code)
        return "" if is_script else found[1]
    return code if _WITHOUT_SIGN.fullmatch(code.strip()) and is_readable(code) else ""


def _whole(text: str, line: re.Match[str]) -> str:
    """With the next lines, if it is laid out over several."""
    lines = text[line.start(1) :][:FORMULA_CHARS].split("\n\n")[0].split("\n")
    for count in range(min(len(lines), _MOST_CHOICES), 1, -1):
        if is_readable(joined := "\n".join(lines[:count])) and not any(map(_LINE.match, lines[1:count])):
            goes_on = not is_readable(lines[0]) or lines[1].startswith((" ", "\t"))
            return joined if goes_on else line[1]
    return line[1]


def _without_trailing_words(text: str) -> str:
    """Such as a full stop, or `gives the total`. A formula that is broken stays whole."""
    if is_readable(text):
        return text
    for gap in list(re.finditer(r"[.;`]+$|[.,:`]*\s+(?=[A-Za-z]{2,}[ ,:]|//|→|\([a-z]+ )", text))[
        :_MOST_CHOICES
    ]:
        if is_readable(text[: gap.start()]) and not re.match(r"\s*(?:AND|OR|IF|WHERE) ", text[gap.end() :]):
            return text[: gap.start()]
    return text


def _chosen(choices: list[str]) -> str:
    """Later ones revise earlier ones, unless they only quote a part."""
    formulas = [tidy(choice) for choice in choices]
    whole = [one for one in formulas if not any(one[1:] in other and one != other for other in formulas)]
    return (whole or formulas or [""])[-1]
