import json
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest

CASES = [
    json.loads(line)
    for line in (Path(__file__).parents[2] / "cases/programs.jsonl").read_text(encoding="utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_recorded_case_holds(execute, case):
    execution = execute(case["program"])
    if case.get("error"):
        assert execution.answer is None
        assert execution.error.message
    else:
        assert execution.answer.exact
        assert Fraction(execution.answer.text) == Fraction(case["answer"])


@pytest.mark.parametrize(
    ("program", "answer"),
    [
        ("0x10 + 0o7 + 0b11 + 010 + .5 + 5. + 1e-3", "39.501"),
        ("0xFFFFFFFFFFFFFFFFFF", str(16**18 - 1)),
        ("1e400 / 1e399", "10"),
        ("let x = 9007199254740991; x++; ++x; x", "9007199254740993"),
        ("let a = 0.1; const b = a++; [a, b]", "1.1, 0.1"),
        ("let i = 0; const a = [1, 2]; a[i++] += 0.5; a[i++] **= -1; [...a, i]", "1.5, 0.5, 2"),
        ("let x = 5; x >>= 1; x |= 8; x &&= x / 3; x", "10/3"),
        ("[(2 ** 70 + 5) | 0, ~~-7.5, 2.9 << 1]", "1180591620717411303429, -7, 4"),
        ("class A { #x = 0.1; get y() { this.#x += 0.2; return this.#x * 3; } }\nnew A().y", "0.9"),
        ("outer: for (let i = 0; i < 4; i++) for (;;) { answer = i / 2; continue outer; }", "1.5"),
        ("let a = 1\na++\n[a] = [a / 4]\na", "0.5"),
        ('const π = 0.1, größe = "é😀";\r\nconst answer = π * 3 + größe.length;', "3.3"),
        ("const Math = 2, Number = 3, BigInt = 4, $exact = 5, Map = 6; Math / Number * $exact", "10/3"),
        (
            "Array.prototype.sum = function () { return this.reduce((a, b) => a + b); }; [0.1, 0.2].sum()",
            "0.3",
        ),
        ("const o = null; o?.a.length ?? o?.[1 + 1] ?? 0.5", "0.5"),
        ("[typeof nothing, typeof 0.5, typeof 1e30, typeof 1n]", "undefined, number, number, bigint"),
        ('"0.1" == 0.1 && 1e30 == 10n ** 30n && "10" > 9.5 && null != 0.5 && !(0.5 < NaN)', "true"),
        ("[7n / 2n, -7n % 2n, BigInt(10 ** 20 / 4)]", "3, -1, 25000000000000000000"),
        ("[Math.round(-2.5), Math.round(2.5), Math.ceil(-0.5), Math.floor(-7 / 2)]", "-3, 3, 0, -4"),
        ("let least = Infinity; for (const x of [2.5, 1 / 3]) if (x < least) least = x;", "1/3"),
        ("[(-1.005).toFixed(2), (1e21).toFixed(1)].join('|')", "-1.01|1000000000000000000000.0"),
        ("[(1234.55).toExponential(4), (0.00001235).toPrecision(3)].join('|')", "1.2346e+3|0.0000124"),
        ("const o = { 0.5: 3, 1e21: 4 }; const { 0.5: half } = o; half + o[10 ** 21]", "7"),
        ("const a = { xs: [0.1] }, b = structuredClone(a); b.xs[0] *= 3; [a.xs[0], b.xs[0]]", "0.1, 0.3"),
        ("(255.5).toString(16)", "ff.8"),
        ('parseInt("123456789012345678901x") + parseFloat("1.5e2 kg")', "123456789012345679051"),
        ("Number(String(1 / 3)) * 3", "1"),
        ("JSON.stringify([0.1 + 0.2, 10 ** 22])", "[0.3,10000000000000000000000]"),
        ('JSON.parse("[12345678901234567890.1]")[0] + 1', "12345678901234567891.1"),
        (
            '(121932631112635269 / 7).toLocaleString("en-US", { style: "currency", currency: "USD" })',
            "$17,418,947,301,805,038.43",
        ),
        ("[1e-400, 3e-400, 2e-400].sort((a, b) => b - a).indexOf(1 / 10 ** 400)", "2"),
        ("const m = new Map([[0.5, 1]]); m.set(1 / 2, m.get(2 / 4) + 1); [m.size, m.get(0.5)]", "1, 2"),
        ("const o = {}; o[1 / 3] = o[1 / 3 + 1e-25] = o[2 / 6] = 1; Object.keys(o).length", "2"),
        ("(new Date(2024, 2, 1) - new Date(2024, 0, 1)) / 86400000", "60"),
        ("[8 ** (2 / 3), Math.cbrt(-27 / 8), Math.log10(1000), Math.log2(1 / 8)]", "4, -1.5, 3, -3"),
    ],
)
def test_javascript_keeps_its_rules_and_is_exact(answer_of, program, answer):
    assert answer_of(program) == answer


@pytest.mark.parametrize(
    ("program", "answer"),
    [
        ("Math.PI * 7 ** 2", "49*pi"),
        ("Math.sqrt(2) * Math.sqrt(2) === 2", "true"),
        ("new Set([Math.sqrt(8), 2 * Math.SQRT2, 4 / Math.sqrt(2)]).size", "1"),
        ("1 / (1 + Math.sqrt(2) + Math.sqrt(3))", "1/2 + sqrt(2)/4 - sqrt(6)/4"),
        ("Math.sqrt(50 / Math.PI)", "5*sqrt(2)/sqrt(pi)"),
        ("Math.sqrt(2 + Math.sqrt(3)) ** 2", "2 + sqrt(3)"),
        ("(2 + 2 * Math.PI) / (1 + Math.PI)", "2"),
        ("Math.sqrt(10007 * 10009) * Math.sqrt(10007) / Math.sqrt(10009)", "10007"),
        ("Math.sqrt(10) % 1", "-3 + sqrt(10)"),
        (
            "const p = (1 + Math.sqrt(5)) / 2; (p ** 100 - (1 - p) ** 100) / Math.sqrt(5)",
            "354224848179261915075",
        ),
        ("Math.floor(Math.sqrt(10 ** 100 - 5))", "9" * 50),
        ("Math.sqrt(2).toFixed(30)", "1.41421356237309504880168872421"),
        ("10 * Math.cos(30 * Math.PI / 180)", "5*sqrt(3)"),
        ("Math.atan2(1, -1) * 180 / Math.PI", "135"),
    ],
)
def test_roots_and_pi_stay_exact(answer_of, program, answer):
    assert answer_of(program) == answer


def test_closed_form_comes_with_latex_and_decimal(execute):
    value = execute("Math.sqrt(8)").answer
    assert (value.text, value.latex, value.decimal) == ("2*sqrt(2)", r"2 \sqrt{2}", "2.82842712475")


@pytest.mark.parametrize(
    ("program", "answer"),
    [
        ("Math.sin(1) ** 2 + Math.cos(1) ** 2", "~1"),
        ("Math.floor(Math.log(1000) / Math.log(10))", "~3"),
        ("Math.floor(Math.sin(1)) + 5", "~5"),
        ("Number(Math.sin(1).toFixed(3)) * 2", "~1.682"),
        ("console.log(`The height is ${Math.sin(1).toFixed(2)} m`)", "~0.84"),
        ("[1, 2, 3][Math.round(Math.exp(0.5))]", "~3"),
        ("Math.exp(Math.log(5)) === 5 ? 1 : 0", "~1"),
        (r"/\.(\d)/.exec(1 / 7 + '')[1]", "~1"),
        ("Math.tanh(1e9)", "~1"),
        ("String(1 / 7)[3]", "~4"),
        ('String(1 / 7).split(".").length', "~2"),
        ("let x = 1; for (let i = 0; i < 50; i++) x = (x + 2 / x) / 2;", "~1.4142135623730950488"),
        ('console.log("A third is " + 1 / 3, Math.sin(1)); answer = 5 * 2', "10"),
    ],
)
def test_approximation_marks_what_is_computed_from_it(answer_of, program, answer):
    assert answer_of(program) == answer


@pytest.mark.parametrize(
    "name",
    ["sin", "cos", "tan", "asin", "acos", "atan", "exp", "expm1", "log", "log10", "sinh", "tanh", "asinh"],
)
def test_approximations_are_right_in_every_digit_shown(answer_of, name):
    arguments = ["0.3", "0.999", "1e-12"] + ([] if name in ("asin", "acos") else ["7", "123.456"])
    shown = answer_of(f"[{', '.join(arguments)}].map((x) => Math.{name}(x))").removeprefix("~").split(", ")
    with mpmath.workdps(60):
        for argument, text in zip(arguments, shown, strict=True):
            assert mpmath.almosteq(mpmath.mpf(text), getattr(mpmath, name)(argument), 1e-19, 0)
