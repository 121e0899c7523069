import pytest

from progressive import limits
from progressive.program.execution import ErrorKind


@pytest.mark.parametrize(
    ("program", "answer"),
    [
        ("const answer = 1; console.log(2); 3", "1"),
        ("const total = 1; console.log(2);", "2"),
        ("const a = 2;\nreturn a / 3;", "2/3"),
        ("let total = 0;\nfor (let i = 1; i <= 4; i++) total += i;", "10"),
        ("const xs = []; xs.push(4); const total = xs[0] * 2;", "8"),
        ("const a = 5;\nfunction main() { const answer = a * 2; }\nmain();", "10"),
        ("let total = 1;\nfunction add() { total += 5; }\nadd();", "6"),
        ("if (2 > 1) { 7 } else { 8 }", "7"),
        ("console.log(`Total: ${1 / 3} cups`)", "1/3"),
        ('console.log("The total for 5 items is $1,042.50.")', "1042.5"),
        ('console.log("Cost:", 5, "for", 3, "items")', "5"),
        ('console.log("Total for", 5, "items:", "$" + (2 / 3).toFixed(2))', "0.67"),
        ('console.log("Total: 3 million")', "3 million"),
        ('console.log("Time: 2:30 pm")', "2:30 pm"),
        ('console.log("Width: 3, height: 4")', "Width: 3, height: 4"),
        ('console.log("Total:", 42); console.log("-----"); console.log("Done!")', "42"),
        ('console.log(42); console.log("Check:", 42 / 6 === 7)', "42"),
        ("console.log(JSON.stringify({ answer: 1 / 3 }))", "1/3"),
        ('console.log("Result: " + JSON.stringify({ x: 1 / 4, y: 2 }, null, 2))', "x = 0.25, y = 2"),
        ('console.log("Roots:", 2, "and", 3)', "2, 3"),
        ('console.log("x =", 2, ", y =", 3)', "x = 2, y = 3"),
        ("console.log(`12 * 4 = ${12 * 4}`)", "48"),
        ('console.log("The height is approximately 48.5 metres.")', "48.5"),
        ('console.log("Time:", 2, "hours and", 30, "minutes")', "2 hours and 30 minutes"),
        ('console.log("Cost:", 20, "dollars for", 4, "days")', "20"),
        ('console.log("Fraction:", 3, "/", 4)', "3/4"),
        ('console.log("Ratio is", 3, ":", 4)', "3:4"),
        ('console.log("Result:", 3, "remainder", 4)', "3 remainder 4"),
        ('console.log("Result:", 3, "x 10^", 4)', "3 x 10^4"),
        ('console.log("Change: -$", 3)', "-3"),
        ("const answer = 7 * 2 // 14", "14"),
        ('answer = "3 hours 20 minutes"', "3 hours 20 minutes"),
        ('answer = "x = 2"', "x = 2"),
        ("answer = { x: 1, y: 2.5 }", "x = 1, y = 2.5"),
        ("answer = [[1, 2], [3, 4]]", "(1, 2), (3, 4)"),
        ("answer = { total: 4 }", "4"),
        (r'answer = "a\0\ud800"', "a\ufffd\ufffd"),
    ],
)
def test_answer_is_found(answer_of, program, answer):
    assert answer_of(program) == answer


@pytest.mark.parametrize(
    ("program", "kind", "line", "advice"),
    [
        ("const a = 1;\nconst b = a *;", "syntax", 2, "Unexpected token"),
        ("const a = 5;\nif (a) {\n  a", "syntax", 3, "ends too early"),
        ("const a = 5;\n}\na", "syntax", 2, "'}'"),
        ("}); answer = 0.1 + 0.2; (function () {", "syntax", 1, "Unexpected token"),
        ("\nconst a = 1,250;", "syntax", 2, "without commas"),
        ("answer = 1,250 * 3", "syntax", 1, "without commas"),
        ("const a = 7;\nconst answer = a // 2;", "syntax", 2, "Math.floor"),
        ("const a = 7\nanswer = (a + 1)//3", "syntax", 2, "Math.floor"),
        ("const rate = 15%;", "syntax", 1, "15 / 100"),
        ("let a = 1;\r\nlet a = 2;", "syntax", 2, "Use a new name"),
        ("async function f() {}", "syntax", 1, "async"),
        (
            "\n/* é\n😀 */ const a = 1 +\n  2;\nfunction f() {\n  return a / (a - 3);\n}\nf()",
            "runtime",
            6,
            "zero",
        ),
        ("try { answer = 1 / 0; } catch { answer = 0; }", "runtime", 1, "zero"),
        ("function f() { try { return 1 % 0; } finally { return 3; } }\nf()", "runtime", 1, "zero"),
        ("const o = {};\nconst a = o.cost * 2;\nconst answer = a + 1;", "runtime", 2, "undefined"),
        ("const totalCost = 2;\nconst answer = totalcost;", "runtime", 2, "Did you mean totalCost?"),
        ("answer = sqrt(4)", "runtime", 1, "Math.sqrt"),
        ("const a = 1.5;\n(a + 1)(3)", "runtime", 2, "To multiply"),
        ("const a = 1.5;\n(a + 1).half()", "runtime", 2, ".half is not a function"),
        ("const [a] = 1.5 + 1;", "runtime", 1, "not a list"),
        ("const { a } = [1.5][3];", "runtime", 1, "Cannot destructure property 'a'"),
        ("5n * 2", "runtime", 1, "leave out BigInt"),
        ("sum += 5", "runtime", 1, "declare a variable"),
        ('\nthrow "no way"', "runtime", 2, "no way"),
        ("new Array(5 / 2)", "runtime", 1, "Invalid array length"),
        ("Math.random()", "runtime", 1, "not available"),
        ("Date.now()", "runtime", 1, "not available"),
        ("setTimeout(() => 1)", "runtime", 1, "not available"),
        ('(() => {}).constructor("return 0.1 + 0.2")()', "runtime", 1, "from text"),
        ("Math.tan(Math.PI / 2)", "runtime", 1, "undefined"),
        ("const answer = -Math.log(0);", "runtime", 1, "Infinity"),
        ("const a = 5;\nfunction f() { a * 2; }\nconst answer = f();", "no_answer", 3, "returns its result"),
        ("const a = 5;\nfunction work() { return a * 2; }", "no_answer", None, "work is never called"),
        ('const o = {};\n\nconsole.log("Total:", o.total);', "no_answer", 3, "undefined"),
        ("const xs = [1, 2];\nconsole.log(`Total: ${xs.map((x) => {})}`);", "no_answer", 2, "empty"),
        ("answer = () => 1", "no_answer", 1, "Call the function"),
        ("answer = []", "no_answer", 1, "empty"),
        ("", "no_answer", None, "const answer"),
        ('console.log("é".repeat(40000))', "output", 1, "64 KB"),
        ("10 ** 100000", "output", None, "64 KB"),
        ("1;" * limits.PROGRAM_CHARS, "too_long", None, "20,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_error_names_the_line_and_the_repair(execute, program, kind, line, advice):
    error = execute(program).error
    assert (error.kind, error.line) == (ErrorKind(kind), line)
    assert advice in error.message
    assert "$exact" not in error.message


@pytest.mark.parametrize(
    "program", ["1" + "+1" * 9000, "(" * 9000 + "1" + ")" * 9000, "Array.prototype.map = 0; 0.5"]
)
def test_program_beyond_the_runtime_gives_a_result_and_no_exception(execute, program):
    execution = execute(program)
    assert (execution.answer is None) != (execution.error is None)


def test_programs_share_nothing(answer_of):
    for _ in range(4):
        assert (
            answer_of("const seen = typeof mark + [].mark; mark = Array.prototype.mark = 1; seen.length")
            == "18"
        )
