"""The signs and words that the grammar knows, each with its token and its one spelling in the tree."""

import re

from progressive.marking.cleaning import GREEK

SIGNS = {
    **{sign: ("SIGN", sign) for sign in "+-±∓"},
    **{sign: ("RELATION", sign) for sign in "=<>≤≥≠≈∈"},
    **{sign: ("SET_OPERATOR", sign) for sign in "∪∩∖"},
    **{sign: ("NAME", sign) for sign in "π∞ℝ∅"},
    "×": ("TIMES", "×"), "·": ("TIMES", "×"), "/": ("DIVIDE", "/"), "÷": ("DIVIDE", "÷"), "^": ("POWER", "^"),
    "!": ("POSTFIX", "factorial"), ":": ("COLON", ":"), ",": ("COMMA", ","), ";": ("COMMA", ","),
    "√": ("ROOT", "2"), "∛": ("ROOT", "3"), "∜": ("ROOT", "4"), "∨": ("OR", "or"), "∧": ("AND", "and"),
}  # fmt: skip

_PHRASES = {
    ("SIGN", "±"): "plus or minus|plus minus",
    ("SIGN", "+"): "plus|positive",
    ("SIGN", "-"): "minus|negative",
    ("TIMES", "×"): "times|multiplied by",
    ("DIVIDE", "÷"): "divided by",
    ("DIVIDE", "/"): "out of",
    ("POWER", "^"): "to the power of|to the power",
    ("RELATION", "≥"): "greater than or equal to|more than or equal to|at least|no less than",
    ("RELATION", "≤"): "less than or equal to|at most|no more than|up to",
    ("RELATION", ">"): "greater than|more than|bigger than|larger than|above",
    ("RELATION", "<"): "less than|fewer than|smaller than|below|under",
    ("RELATION", "≠"): "not equal to",
    ("RELATION", "="): "equal to|equals|is",
    ("OR", "or"): "or",
    ("AND", "and"): "and",
    ("COLON", ":"): "to",
    ("SET_OPERATOR", "∪"): "union",
    ("REMAINDER", ""): "with a remainder of|with remainder|remainder|rem",
    ("ROOT", "2"): "the square root of|square root of|square root|root",
    ("ROOT", "3"): "the cube root of|cube root of|cube root",
    ("POSTFIX", "factorial"): "factorial(?! ?\\()",
    ("NAME", "∞"): "infinity|infinite(?!ly)|infty|inf|oo",
    (
        "NAME",
        "∅",
    ): "there are no (?:real )?(?:solutions|roots)|no (?:real )?(?:solutions?|roots?)|(?:the )?empty set",
    ("NAME", "ℝ"): "(?:all|any) real (?:numbers?|values?)(?: of [a-z])?|all reals",
}
PHRASE_TOKENS = list(_PHRASES)
PHRASE = re.compile(
    "(?:is )?(?:" + "|".join(f"({phrase})" for phrase in _PHRASES.values()) + ")(?![a-z])", re.IGNORECASE
)

TRIGONOMETRIC = ("sin", "cos", "tan", "sec", "csc", "cot")
FUNCTIONS = (
    {
        name: name
        for name in (*TRIGONOMETRIC, "sinh", "cosh", "tanh", "ln", "log", "exp", "abs", "floor", "factorial")
    }
    | {prefix + name: "arc" + name for name in ("sin", "cos", "tan") for prefix in ("a", "arc")}
    | {"cosec": "csc", "lg": "log", "ceil": "ceiling", "ceiling": "ceiling", "pow": "pow"}
)
ROOTS = {"sqrt": "2", "cbrt": "3"}
CONSTANTS = {"pi": "π"} | GREEK
# Names that may run into the letters beside them, as in "2pir" and "xsinx".
EMBEDDED = re.compile(
    "|".join(sorted((*FUNCTIONS, *ROOTS, *CONSTANTS), key=len, reverse=True)), re.IGNORECASE
)


def joins_names(run: str, variables: frozenset[str]) -> bool:
    """Whether letters are names run together, like "xsinx" and "pir". "cost" and "pigs" are words."""
    rest = EMBEDDED.sub("", run)
    return run in ("sint", "tant") or (rest != run and set(rest) <= variables | set("xyzθrhABC"))
