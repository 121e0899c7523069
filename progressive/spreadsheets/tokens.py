"""Splits a typed formula into tokens, each in the spelling that an English spreadsheet uses."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from progressive.program.execution import ErrorKind
from progressive.spreadsheets.addresses import Area
from progressive.spreadsheets.values import ErrorValue, quoted

_CELL = r"\$?[A-Z]{1,3}\$?\d{1,7}"
_COLUMN = r"\$?[A-Z]{1,3}"
_TEXT = r'"(?:[^"]|"")*"|[“„”][^“”"]*[“”"]|"[^"“”]*”'
_TOKEN = re.compile(
    rf"""(?P<TEXT>{_TEXT})
    |(?P<file>'?(?:[A-Z]:\\|\[[^\]]*\][^!\]]*!|[^'!"]*\[[^\]]*\][^'!"]*'!)|'[^']*[/\\][^']*'[!\#]|\w+\|['\w])
    |(?P<ERROR>{"|".join(re.escape(error.value) for error in ErrorValue)})
    |(?P<sheet>(?:'[^']+'|[^\W\d][\w.]*)!(?!=))
    |(?P<CALL>[^\W\d][\w.]*\s*\()
    |(?P<REFERENCE>(?:{_CELL}(?:\s*:\s*(?:{_CELL}|{_COLUMN}))?|{_COLUMN}:{_COLUMN}|\$?\d{{1,7}}:\$?\d{{1,7}})
        (?![\w.(]))
    |(?P<NUMBER>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:E[-+]?[0-9]+)?)
    |(?P<NAME>[^\W\d][\w.]*)
    |(?P<borrowed>==|!=|\*\*|&&|\|\||=>|=<)
    |(?P<SIGN><>|<=|>=|[-+*/^&%=<>:(){{}},;−–×÷≤≥≠])""",
    re.VERBOSE | re.IGNORECASE,
)
_WITH_DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9]+(?:E[-+]?[0-9]+)?(?![\w.:])", re.IGNORECASE)
_PREFIX = re.compile(r"^(?:_XL(?:FN|WS|PM)\.)+")
_SIGNS = {"−": "-", "–": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "<>"}
_BORROWED = {"==": "=", "!=": "<>", "**": "^", "&&": "AND(a, b)", "||": "OR(a, b)", "=>": ">=", "=<": "<="}
_STRAYS = {
    '"': "A quotation mark is never closed. Add one at the end of the text.",
    "“": "A quotation mark is never closed. Add one at the end of the text.",
    "'": 'Text goes in double quotation marks, as in "North".',
    "[": "Square brackets do not work here. Name cells by their addresses, as in B2:B6.",
    **dict.fromkeys("$£€", "Write an amount without its currency sign, and a fixed cell as $B$2."),
}


class BadFormula(ValueError):
    """The message says what is wrong, and what to do. `position` is an offset from 0 in what was typed."""

    def __init__(self, message: str, position: int | None = None, kind: ErrorKind = ErrorKind.SYNTAX) -> None:
        super().__init__(message, position, kind)
        self.message, self.position, self.kind = message, position, kind

    def __str__(self) -> str:
        return self.message


class Type(Enum):
    NUMBER = auto()
    TEXT = auto()
    ERROR = auto()
    REFERENCE = auto()
    NAME = auto()
    CALL = auto()
    SIGN = auto()
    END = auto()


@dataclass(frozen=True)
class Token:
    """A call's text includes its opening bracket."""

    type: Type
    text: str
    position: int


def tokens_of(typed: str) -> list[Token]:
    """Without the opening equals sign, which may be left out. Raises `BadFormula`."""
    position, end = _bounds(typed)
    # Where semicolons part the arguments, a comma between digits is a decimal mark.
    uses_semicolons = ";" in re.sub(rf"{_TEXT}|\{{[^{{}}]*\}}", "", typed[position:end])
    tokens: list[Token] = []
    brackets: list[Token] = []
    while position < end:
        if typed[position].isspace():
            position += 1
            continue
        in_list = bool(brackets) and brackets[-1].text == "{"
        in_call = bool(brackets) and brackets[-1].type is Type.CALL
        decimal = _WITH_DECIMAL_COMMA.match(typed, position, end)
        if decimal and not in_list and (uses_semicolons or not in_call):
            if not uses_semicolons and re.fullmatch(r"[1-9]\d{0,2},\d{3}", decimal[0]):
                whole, point = decimal[0].replace(",", ""), decimal[0].replace(",", ".")
                raise BadFormula(f"{decimal[0]} can be read in two ways. Write {whole} or {point}.", position)
            token, position = (
                Token(Type.NUMBER, decimal[0].upper().replace(",", "."), position),
                decimal.end(),
            )
        elif found := _TOKEN.match(typed, position, end):
            token, position = _token(found, in_list), found.end()
        else:
            stray = typed[position]
            raise BadFormula(
                _STRAYS.get(stray, f"A formula cannot hold {stray!r} here. Remove it."), position
            )
        if token.type is Type.CALL or token.text in ("(", "{"):
            brackets.append(token)
        elif token.text in (")", "}"):
            brackets = brackets[:-1]
        tokens.append(token)
    return [*tokens, Token(Type.END, "", end)]


def _bounds(typed: str) -> tuple[int, int]:
    """Older spreadsheets show an array formula between braces."""
    if braced := re.fullmatch(r"\s*\{\s*=(.*)\}\s*", typed, re.DOTALL):
        return braced.span(1)
    opening = re.match(r"\s*[=＝]", typed)
    return opening.end() if opening else 0, len(typed.rstrip())


def _token(found: re.Match[str], in_list: bool) -> Token:
    text, position = found[0], found.start()
    match found.lastgroup:
        case "file":
            raise BadFormula(
                "This reaches another file or program, which is not allowed. Use only the table's cells.",
                position,
                ErrorKind.RUNTIME,
            )
        case "sheet":
            raise BadFormula(
                f"#REF! There are no other sheets, only the table. Leave out {text}",
                position,
                ErrorKind.RUNTIME,
            )
        case "borrowed":
            raise BadFormula(f"A spreadsheet has no {text}. Write {_BORROWED[text]} in its place.", position)
        case "TEXT":
            if re.search("[\0\ud800-\udfff]", text):
                raise BadFormula(
                    "This text holds a character that cannot be stored. Type it again.", position
                )
            return Token(Type.TEXT, text if text[0] == text[-1] == '"' else quoted(text[1:-1]), position)
        case "SIGN":
            return Token(Type.SIGN, "," if text == ";" and not in_list else _SIGNS.get(text, text), position)
    token = Token(Type[found.lastgroup or ""], _PREFIX.sub("", "".join(text.upper().split())), position)
    if token.type is Type.REFERENCE and not (text.isascii() and Area.of(token.text).exists):
        raise BadFormula(f"#REF! No sheet has {token.text}. Check the address.", position, ErrorKind.RUNTIME)
    return token
