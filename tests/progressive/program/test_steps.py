import pytest
from latex2mathml.converter import convert


@pytest.fixture
def steps_of(execute):
    def run(program):
        return [(s.line, s.words, s.working, s.value and s.value.text) for s in execute(program).steps]

    return run


def test_step_has_words_working_and_value(steps_of):
    program = """// Step 1: Price of one
const price = 4.35, itemCount = 12;
let total_cost = price * (itemCount - 2) / 3; // Our share
total_cost *= 1 - 10 / 100;
console.log("Total:", total_cost);"""
    assert steps_of(program) == [
        (2, "Price of one", "", "4.35"),
        (2, "Item count", "", "12"),
        (3, "Our share", r"\frac{4.35 \times \left(12 - 2\right)}{3}", "14.5"),
        (4, "Total cost", r"14.5 \times \left(1 - \frac{10}{100}\right)", "13.05"),
    ]


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("const price = 5; // dollars", "Price (dollars)"),
        ("const speed = 5; // in km/h", "Speed (in km/h)"),
        ("const rate = 0.15; // 15%", "Rate (15%)"),
        ("const total = 12 * 6; // 12 * 6 = 70", "Total"),
        ("const total = 12 * 6; // Output: 70", "Total"),
        ("// const total = 3;\n// Step 2: Add up\nconst total = 4;", "Add up"),
        ("// Step 2\nconst total = 4;", "Total"),
    ],
)
def test_comment_that_says_less_than_the_name_does_not_replace_it(steps_of, program, words):
    assert steps_of(program)[0][1] == words


def test_loop_is_one_step_with_the_value_it_leaves(steps_of):
    program = "let total = 0, i = 0;\nwhile (i < 4) { total += 2.5; i++; }\nconst answer = total;"
    assert steps_of(program)[2] == (2, "Total, after repeating 4 times", "", "10")


def test_condition_is_followed_by_the_branch_taken(steps_of):
    program = "let cost = 120;\nif (cost < 100) {\n  cost += 5;\n} else {\n  cost -= 20;\n}"
    assert steps_of(program)[1:] == [
        (2, "Check the condition", "120 < 100", "false"),
        (5, "Cost", "120 - 20", "100"),
    ]


def test_function_called_once_is_opened_and_one_called_twice_is_not(steps_of):
    function = "function area(r) {\n  const square = r ** 2;\n  return Math.PI * square;\n}\n"
    assert steps_of(function + "const answer = area(3);")[:2] == [
        (2, "Square", "{3}^{2}", "9"),
        (3, "Result", r"\pi \times 9", "9*pi"),
    ]
    assert [step[0] for step in steps_of(function + "const answer = [1, 2].map(area);")] == [1, 5]


def test_steps_before_an_error_keep_their_values(steps_of):
    assert [step[3] for step in steps_of("const a = 3;\nconst b = a * 2;\nconst c = b / 0;")] == ["3", "6"]


def test_list_is_shown_as_it_was_at_that_step(steps_of):
    assert [step[3] for step in steps_of("const xs = [1, 2];\nxs.push(0.5);")] == ["1, 2", "1, 2, 0.5"]


def test_recording_runs_none_of_the_programs_code(answer_of):
    assert answer_of("let n = 0; const o = { get a() { return n++; }, toString() { n++; } }; n") == "0"


@pytest.mark.parametrize(
    ("code", "working"),
    [
        ("5 - minus", r"5 - \left(-3\right)"),
        ("minus ** 2", r"{\left(-3\right)}^{2}"),
        ("-(minus ** 2)", r"-{\left(-3\right)}^{2}"),
        ("third ** 2", r"{\left(\frac{1}{3}\right)}^{2}"),
        ("9 - (4 - 1)", r"9 - \left(4 - 1\right)"),
        ("2 * golden", r"2 \times \left(1 + \sqrt{5}\right)"),
        ("Math.ceil(7 / 2)", r"\frac{7}{2}\text{, rounded up}"),
        ("Math.round(third * 100) / 100", r"\frac{1}{3}\text{, to }2\text{ d.p.}"),
        ("[1, 2.5].reduce((a, b) => a + b, 0)", "1 + 2.5"),
        ("minus > 0 ? 1 + 2 : 3 * 4", r"3 \times 4"),
        ("7n / 2n", r"\text{whole part of }\frac{7}{2}"),
        ("console.log(`It is ${2 * 3} m`)", r"2 \times 3"),
        ('"a" + minus', ""),
    ],
)
def test_working_reads_as_maths(steps_of, code, working):
    assert steps_of(f"const minus = -3, third = 1 / 3, golden = 1 + Math.sqrt(5);\n{code};")[-1][2] == working
    assert not working or "\\" not in convert(working)
