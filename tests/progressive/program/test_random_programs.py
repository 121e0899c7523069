"""Seeded random programs, against Python's fractions and against V8 with no rewriting."""

import json
import math
import operator
import random
from fractions import Fraction

import pytest
import sympy
from py_mini_racer import MiniRacer

from progressive.marking.algebra_text import read_expression

BINARY = {
    "({} + {})": operator.add,
    "({} - {})": operator.sub,
    "({} * {})": operator.mul,
    "({} / {})": operator.truediv,
    "({} % {})": lambda a, b: a - b * math.trunc(a / b),
    "Math.max({}, {})": max,
    "({} < {} ? 1 : 0)": lambda a, b: int(a < b),
}
UNARY = {
    "(- {})": operator.neg,
    "({} ** 3)": lambda x: x**3,
    "Math.pow({}, -2)": lambda x: x**-2,
    "Math.abs({})": abs,
    "Math.floor({})": math.floor,
    "Math.ceil({})": math.ceil,
    "Math.round({})": lambda x: math.floor(x + Fraction(1, 2)),
    "Number(({}).toFixed(2))": lambda x: Fraction(
        math.floor(abs(x) * 100 + Fraction(1, 2)), 100 if x > 0 else -100
    ),
    "Number(String({}))": lambda x: x,
}


def rational_expression(rng, depth):
    if depth == 0:
        whole = rng.choice(
            [rng.randrange(12), rng.randrange(10**9), 2**53 + rng.randrange(-3, 3), 10**20 + 7]
        )
        numeral = rng.choice([f"{whole}", f"{whole}.{rng.randrange(1000)}", f"{whole}e-{rng.randrange(6)}"])
        return numeral, Fraction(numeral)
    form, apply = rng.choice([*BINARY.items(), *BINARY.items(), *UNARY.items()])
    codes, values = zip(
        *(rational_expression(rng, rng.randrange(depth)) for _ in range(form.count("{}"))), strict=True
    )
    try:
        return form.format(*codes), Fraction(apply(*values))
    except ZeroDivisionError:
        return rational_expression(rng, depth)


@pytest.mark.parametrize("seed", range(20))
def test_random_expressions_equal_pythons_fractions(answer_of, seed):
    rng = random.Random(seed)
    codes, values = zip(*(rational_expression(rng, 4) for _ in range(50)), strict=True)
    found = answer_of(f"[{', '.join(codes)}]").split(", ")
    assert list(zip(codes, map(Fraction, found), strict=True)) == list(zip(codes, values, strict=True))


def surd_expression(rng, depth):
    if depth == 0:
        n = rng.randrange(1, 30)
        leaves = [(f"{n}", sympy.Integer(n)), (f"Math.sqrt({n})", sympy.sqrt(n)), ("Math.PI", sympy.pi)]
        return rng.choice([*leaves, leaves[1], (f"Math.cbrt({n})", sympy.cbrt(n))])
    (left, a), (right, b) = surd_expression(rng, depth - 1), surd_expression(rng, rng.randrange(depth))
    form = rng.choice(["({} + {})", "({} - {})", "({} * {})", "({} / {})", "root"])
    if form == "root" or abs(b.evalf()) < 1e-9:
        return f"Math.sqrt(Math.abs({left}))", sympy.sqrt(a if a.evalf() > 0 else -a)
    return form.format(left, right), BINARY[form](a, b)


@pytest.mark.parametrize("seed", range(3))
def test_random_closed_forms_equal_sympys(execute, seed):
    rng = random.Random(seed)
    codes, values = zip(*(surd_expression(rng, 3) for _ in range(30)), strict=True)
    steps = execute("\n".join(f"x = {code};" for code in codes)).steps
    for step, value in zip(steps, values, strict=True):
        gap = abs((read_expression(step.value.text) - value).evalf(50))
        assert gap < (1e-40 if step.value.exact else 1e-15), step


ATOMS = [
    "a",
    "b",
    "o.p",
    "xs[1]",
    "s",
    "2",
    "3",
    "7",
    "0",
    "'4'",
    "'x'",
    "''",
    "true",
    "null",
    "undefined",
    "[2]",
]
PLACES = ["a", "b", "o.p", "xs[i++ & 1]", "f().p", "(a)", "o['p']"]
OPERATORS = "+ - * + - & | ^ < <= > >= == != === !== && || ,".split()  # noqa: SIM905
SET_UP = (
    "let a = 3, b = -2, i = 0, s = 'ab', log = [], xs = [1, 5], o = { p: 4 }; const f = () => (i++, o);\n"
)


def plain_expression(rng, depth):
    """Has no brackets to speak of, so that precedence is tested too."""
    if depth == 0:
        return rng.choice(ATOMS)
    x, y, z = (plain_expression(rng, rng.randrange(depth)) for _ in range(3))
    place, gap = rng.choice(PLACES), rng.choice([" ", " ", "\n", " /* c */ ", " // c\n"])
    return rng.choice(
        [
            *[f"{x} {rng.choice(OPERATORS)}{gap}{y}"] * 8,
            f"{rng.choice(['-', '+', '~', '!', 'typeof', 'void'])} {x}",
            f"({x}){gap}% 5",
            f"(({x}) >>{gap}1)",
            f"{x} ? ({y}) :{gap}{z}",
            f"({place} {rng.choice(['=', '+=', '-=', '&=', '||=', '??='])}{gap}({x}) & 7)",
            rng.choice([f"{place}++", f"--{place}", f"{place}--"]),
            f"`<${{{x}}}>`.length",
            f"Math.max({x}, {y})",
            f"[{x}, {y}].indexOf({z})",
            f"parseInt(({x}))",
            f"(({x}) ?? ({y}))",
        ]
    )


def plain_statement(rng):
    x, y = plain_expression(rng, 3), plain_expression(rng, 2)
    end = rng.choice([";\n", "\n", " // end\n"])
    return rng.choice(
        [
            f"log.push({x}){end}",
            f"var v = ({x}){end}log.push(v){end}",
            f"if ({x}) log.push({y}){end}else b++{end}",
            f"for (let k = 0; k < 2; k++) a ^= ({x}){end}",
            f"switch ({x}) {{ case 0: case ({y}): log.push('case'); break; default: log.push('default') }}\n",
            f"try {{ throw {x} }} catch (e) {{ log.push(e) }} finally {{ i-- }}\n",
            f"do {{ b -= ({y}) & 3 }} while (false){end}",
            f"log.push((function () {{ return {x} }})()){end}",
        ]
    )


@pytest.mark.parametrize("seed", range(30))
def test_small_integers_and_strings_behave_as_in_plain_v8(execute, seed):
    rng = random.Random(seed)
    program = SET_UP + "".join(plain_statement(rng) for _ in range(25))
    shown = "JSON.stringify([...log, a, b, i, ...xs, o.p].map((x) => typeof x + ' ' + x))"
    with MiniRacer() as plain:
        expected = plain.eval(f"{program}; {shown}")
    execution = execute(f"{program};\nconsole.log({shown}); answer = 0")
    assert execution.error is None
    assert json.loads(execution.output) == json.loads(expected)
