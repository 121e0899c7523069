"""LaTeX as MathML that is safe to put in a page."""

import re
from functools import lru_cache

import nh3
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from latex2mathml.converter import convert

_TAGS = """math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms
mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_ATTRIBUTES = """accent accentunder columnalign columnspacing depth display displaystyle fence form height
largeop linethickness lspace mathvariant maxsize minsize movablelimits notation rowspacing rspace scriptlevel
separator stretchy width"""
# The converter knows only align*, and would run the rows of these together into one equation.
_ROWS = re.compile(
    r"\\(begin|end)\{(?:aligned|align|alignedat|flalign|gather|gathered|eqnarray|multline)\*?\}"
)
# The converter leaves no space between a function's name and an argument with no brackets.
_FUNCTION = re.compile(
    r"\\(?:(?:arc)?(?:sin|cos|tan)h?|sec|csc|cot|log|ln|lg|exp)(?![a-zA-Z])(?:[_^](?:\{[^{}]*\}|\w))*+"
    r"(?=\s*(?:[^\W_]|\\(?!left)[a-zA-Z]))"
)
# The converter copies \text{...} and \href{...} through as they are.
_CLEANER = nh3.Cleaner(tags=set(_TAGS.split()), attributes={"*": set(_ATTRIBUTES.split())})


@lru_cache(maxsize=4096)
def typeset(latex: str, *, block: bool = False) -> SafeString:
    """LaTeX that cannot be converted is shown as it was typed."""
    # A bare percent sign starts a comment in TeX, which would hide the rest of the formula.
    source = latex.replace("\\%", "%").replace("%", "\\%")
    source = _ROWS.sub(r"\\\1{align*}", source)
    source = _FUNCTION.sub(r"\g<0>\\,", source)
    try:
        mathml = convert(source, display="block" if block else "inline")
    except Exception:  # The converter's errors share no base class.
        return format_html('<code class="untypeset">{}</code>', latex)
    mathml = mathml.replace("</mn><mrow><mo>&#x0002C;</mo></mrow><mn>", "</mn><mtext>,</mtext><mn>")
    mathml = re.sub(r"(?<=<mn>)[\d.]+", lambda number: "\N{THIN SPACE}".join(digit_groups(number[0])), mathml)
    return mark_safe(_CLEANER.clean(mathml))


def digit_groups(number: str) -> list[str]:
    """Five digits or more are split into threes, counted from the decimal point."""

    def spaced(match: re.Match[str]) -> str:
        digits = match[2]
        first = 3 if match[1] else len(digits) % 3 or 3
        return match[1] + " ".join(
            [digits[:first], *(digits[i : i + 3] for i in range(first, len(digits), 3))]
        )

    return re.sub(r"(\.?)(\d{5,})", spaced, number).split()
