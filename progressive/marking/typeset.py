"""Write the tree as LaTeX, so that a person sees how their typing was read."""

import re

from progressive.marking.cleaning import GREEK
from progressive.marking.syntax import NO_UNIT, Kind, Node, Unit

_SIGNS = {letter: rf"\{name} " for name, letter in GREEK.items()} | {
    "π": r"\pi ", "∞": r"\infty ", "±": r"\pm ", "∓": r"\mp ", "≤": r"\le ", "≥": r"\ge ", "≠": r"\ne ",
    "≈": r"\approx ", "∈": r"\in ", "∪": r"\cup ", "∩": r"\cap ", "∖": r"\setminus ", "ℝ": r"\mathbb{R}",
    "∅": r"\emptyset ", "{": r"\{", "}": r"\}", "⟨": r"\langle ", "⟩": r"\rangle ", "$": r"\$", "%": r"\%",
}  # fmt: skip
_AROUND = {"abs": ("|", "|"), "floor": (r"\lfloor ", r"\rfloor "), "ceiling": (r"\lceil ", r"\rceil ")}


def typeset(node: Node, decimal_comma: bool = False) -> str:
    return _latex(node, r";\ " if decimal_comma else r",\ ").strip()


def _latex(node: Node, comma: str) -> str:
    children = node.children
    if node.kind in (Kind.QUOTIENT, Kind.ROOT) and node.text != "÷":
        children = tuple(child.bare for child in children)
    elif node.kind is Kind.POWER:
        children = (children[0], children[1].bare)
    parts = [_latex(child, comma) for child in children]
    match node.kind:
        case Kind.NUMBER:
            return node.text
        case Kind.MIXED:
            return rf"{parts[0]}\frac{{{parts[1]}}}{{{parts[2]}}}"
        case Kind.SCALED:
            return parts[0] + r"\ " + _text(node.text)
        case Kind.SYMBOL:
            return _symbol(node.text)
        case Kind.CONSTANT | Kind.NAMED_SET:
            return _sign(node.text)
        case Kind.SIGNED:
            return _sign(node.text) + parts[0]
        case Kind.SUM:
            return "".join(parts)
        case Kind.PRODUCT:
            # Side by side, a number and a fraction would look like a mixed number.
            needs_sign = node.text or any(child.kind is Kind.QUOTIENT for child in children[1:])
            return (r" \times " if needs_sign else " ").join(parts)
        case Kind.QUOTIENT:
            return r" \div ".join(parts) if node.text == "÷" else rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
        case Kind.POWER:
            is_stacked = children[0].kind in (Kind.QUOTIENT, Kind.MIXED, Kind.PRODUCT)
            return f"{{{_bracket(parts[0]) if is_stacked else parts[0]}}}^{{{parts[1]}}}"
        case Kind.ROOT:
            return rf"\sqrt{{{parts[0]}}}" if parts[1] == "2" else rf"\sqrt[{parts[1]}]{{{parts[0]}}}"
        case Kind.CALL:
            return _call(node, parts)
        case Kind.BRACKETS:
            if node.is_group and children[0].kind is Kind.MATRIX:
                return parts[0]
            return rf"\left{_sign(node.text[0])}{comma.join(parts)}\right{_sign(node.text[1])}"
        case Kind.MATRIX:
            rows = r" \\ ".join(" & ".join(_latex(cell, comma) for cell in row.children) for row in children)
            return rf"\begin{{pmatrix}}{rows}\end{{pmatrix}}"
        case Kind.MEASURE:
            return _measure(parts[0], node.unit or NO_UNIT)
        case Kind.COMPOUND:
            return r"\ ".join(parts)
        case Kind.RATIO:
            return " : ".join(parts)
        case Kind.REMAINDER:
            return r"\ \text{remainder}\ ".join(parts)
        case Kind.RELATION | Kind.SETS:
            return parts[0] + "".join(
                f" {_sign(s)} {part}" for s, part in zip(node.text, parts[1:], strict=True)
            )
        case Kind.LIST:
            return (comma if node.text == "," else rf"\ \text{{{node.text}}}\ ").join(parts)
        case Kind.TIME:
            minutes, seconds = divmod(int(node.value), 60)
            hour = f"{minutes // 60:02}" if node.text == "24h" else str(minutes // 60)
            return _text(f"{hour}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else ""))
        case Kind.WORDS:
            return _text(node.text) if node.text[:1].isalnum() or node.text[1:] else _sign(node.text)


def _sign(sign: str) -> str:
    return _SIGNS.get(sign, sign)


def _bracket(latex: str) -> str:
    return rf"\left({latex}\right)"


def _text(text: str) -> str:
    return r"\text{" + re.sub(r"[\\{}<>$%#^_]", "", text.replace("&", "and")) + "}"


def _symbol(name: str) -> str:
    if subscripted := re.fullmatch(r"(\w)_([^\W_]+)", name):
        return f"{_sign(subscripted[1])}_{{{subscripted[2]}}}"
    if len(name) < 2:
        return _sign(name)
    return name if re.fullmatch(r"\w'*(?:\^\{-1\})?(?:\(\w\))?", name) else _text(name)


def _call(node: Node, parts: list[str]) -> str:
    name = node.text
    if name in ("factorial", "degrees"):
        is_simple = node.children[0].kind in (Kind.NUMBER, Kind.SYMBOL, Kind.BRACKETS)
        operand = parts[0] if is_simple else _bracket(parts[0])
        return operand + "!" if name == "factorial" else rf"{{{operand}}}^{{\circ}}"
    if name == "binomial":
        return rf"\binom{{{parts[0]}}}{{{parts[1]}}}"
    if name in _AROUND:
        return rf"\left{_AROUND[name][0]}{parts[0]}\right{_AROUND[name][1]}"
    return rf"\{name}" + (f"_{{{parts[1]}}}" if parts[1:] else "") + _bracket(parts[0])


def _measure(amount: str, unit: Unit) -> str:
    if unit.sign:
        amount = f"-{_sign(unit.sign)}{amount[1:]}" if amount[0] == "-" else _sign(unit.sign) + amount
    if unit.text.startswith("base "):
        return f"{{{amount}}}_{{{unit.text[5:]}}}"
    latex = ""
    for power, sign, text in re.findall(r"\^ ?[({]?(-?\d)[)}]?|([%$])|([^^%$]+)", unit.text):
        latex += f"^{{{power}}}" if power else _sign(sign) if sign else _text(text)
    return amount + (r"\ " if unit.text[:1].isalpha() else "") + latex
