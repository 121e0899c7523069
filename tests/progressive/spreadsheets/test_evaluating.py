"""Formulas on the real engine, in real workers."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from progressive.limits import FORMULA_CHARS
from progressive.spreadsheets import Table, evaluate_formula, evaluating, read_table, tasks, tidy
from progressive.spreadsheets.engine import has_function
from progressive.spreadsheets.functions import FUNCTIONS

SHOP = read_table(
    "Item,Qty,Price,Sold,Region\nPen,3,1.50,2024-03-01,North\nPad,10,2.25,2024-04-18,South\n"
    "Ink,0,7.10,2024-05-02,North\nCap,,0.10,2024-01-31,South"
)


def run(formula, table=SHOP):
    return evaluate_formula(formula, table).execution


@pytest.mark.parametrize(
    ("typed", "tidied", "result"),
    [
        ("sum(b2:b5)", "=SUM(B2:B5)", "13"),
        ("=round( c3 * 1,5 ; 1 )", "=ROUND(C3*1.5,1)", "3.4"),
        ("=b2*0,5", "=B2*0.5", "1.5"),
        ("=SUM(1,5)", "=SUM(1,5)", "6"),
        ('=if(a2="pen";"a;b";"c,d")', '=IF(A2="pen","a;b","c,d")', "a;b"),
        ("=SUM({1,2;3,4})+B2", "=SUM({1,2;3,4})+B2", "13"),
        ("=COUNTIF(E:E, “North”)", '=COUNTIF(E:E,"North")', "2"),
        ("=$b$3 × 2 − 1", "=$B$3*2-1", "19"),
        ("{=SUM(B2:B3*C2:C3)}", "=SUM(B2:B3*C2:C3)", "27"),
        ('=_xlfn.XLOOKUP("Pad",A2:A,B2:B)', '=XLOOKUP("Pad",A2:A,B2:B)', "10"),
        ("=LOG10(B3)", "=LOG10(B3)", "1"),
    ],
)
def test_a_formula_is_read_as_people_type_it(typed, tidied, result):
    evaluation = evaluate_formula(typed, SHOP)
    assert (evaluation.formula, evaluation.execution.answer.text) == (tidied, result)
    assert tidy(tidied) == tidied


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("=MAX(D2:D5)+1", "2024-05-03"),
        ("=D3-D2", "48"),
        ('=VLOOKUP("Pad",A2:D5,4,FALSE)', "2024-04-18"),
        ("=TIME(9,B3,0)", "9:10"),
        ("=B2>2", "TRUE"),
        ("=B2:B3*2", "6, 20"),
        ("=A2:B3", "Pen, 3; Pad, 10"),
        ('=IF(B2>2,"","low")', '""'),
        ("=C5+0.2", "0.3"),
        ('=IF(C5+0.2=0.3,"x"&C5*3,"no")', "x0.3"),
        ("=LET(x,B2*2,x+1)", "7"),
        ("=(1000-999.85)*B2", "0.45"),
        ("=1/3-1", "-0.666666666666667"),
        ("=123456790.0001-1", "123456789.0001"),
        ('=LOOKUP(2,1/(E2:E5="South"),A2:A5)', "Cap"),
        ('=XLOOKUP(67,{80,60,40,0},{"A","B","C","D"},,-1)', "B"),
        ('=XLOOKUP(90,{80,60},{"A","B"},"none",1)', "none"),
        ("=XMATCH(67,{60,80,70},1)", "3"),
    ],
)
def test_a_result_is_shown_as_a_spreadsheet_shows_it(formula, result):
    assert run(formula).answer.text == result


@pytest.mark.parametrize(
    "formula", ['=TEXT(1234.5,"##0.0E+0")', '=TEXT(1.5,"# ?/?"&" m")', "=OWN.SNAP(1)", "=GCD(1/0,2)"]
)
def test_what_the_engine_would_get_wrong_is_an_error(formula):
    assert run(formula).error


def test_a_result_that_has_lost_digits_is_not_called_exact():
    assert [run(one).answer.exact for one in ("=B3/4", "=B3/3", "=B2^40")] == [True, False, False]


@pytest.mark.parametrize(
    ("formula", "position", "words"),
    [
        ("", 0, "empty"),
        ("=SUM(B2:B5", 1, "never closed"),
        ("=SUM(B2:B5))", 11, "closes no bracket"),
        ("=B2+", 4, "missing at the end"),
        ("=B2 C2", 4, "between B2 and C2"),
        ('=IF(B2>1,"yes)', 9, "quotation mark"),
        ("=COUNTIF(E2:E5,'North')", 15, "double quotation"),
        ("=B2==3", 3, "Write = in its place"),
        ("=B2*1,000", 4, "1000 or 1.000"),
        ("=B2*$5", 4, "currency"),
        ("=ROUND(C2)", 1, "ROUND(number, decimal places)"),
        ('=SUMIFS(B2:B5,E2:E5,"North",C2:C5)', 1, "cannot take 4 values"),
        ("=" + "(" * 70 + "1" + ")" * 70, 66, "64 levels"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_formula_is_told_where_and_why(formula, position, words):
    evaluation = evaluate_formula(formula, SHOP)
    assert (evaluation.execution.error.kind, evaluation.position) == ("syntax", position)
    assert words in evaluation.execution.error.message


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("=AVG(B2:B5)", "#NAME? There is no function AVG. Did you mean AVERAGE?"),
        ("=IFERROR(VLOOKOP(1,A2:B5,2),0)", "Did you mean VLOOKUP?"),
        ("=SUM(Qty)", "For the column Qty, write B2:B5."),
        ("=ROUND(C2/B4,2)", "#DIV/0! C2/B4 divides by zero"),
        ("=IF(B2>9,1/0,C2/B5)", "B5 is empty or 0."),
        ("=AVERAGE(G2:G5)", "outside the table, which ends at E5"),
        ('=VLOOKUP("Pad",A2:B5,4,FALSE)', "#REF! VLOOKUP"),
        ("=INDEX(B2:B5,9)", "B2:B5 is 4 high and 1 wide"),
        ("=SUM(#REF!)", "#REF! stands in the formula"),
        ("=Sheet2!A1", "#REF! There are no other sheets"),
        ("=A0", "#REF! No sheet has A0"),
        ('=VLOOKUP("North",A2:E5,2,0)', '"North" is not in the first column of A2:E5'),
        ("=A2*2", 'A2 holds the text "Pen"'),
        ("=SQRT(-B2)", "#NUM!"),
        ("=C2:C5/B2:B5", "#DIV/0!"),
        ("=SEQUENCE(100000)", "too large"),
    ],
)
def test_an_error_names_the_part_at_fault(formula, words):
    execution = run(formula)
    assert (execution.answer, execution.error.kind) == (None, "runtime")
    assert words in execution.error.message


@pytest.mark.parametrize(
    "formula",
    [
        '=webservice("{url}")',
        '=IFERROR(IMPORTDATA("{url}"),0)',
        '=IF(TRUE,1,_xlfn.IMAGE("{url}"))',
        '=HYPERLINK("{url}")',
        '=CELL("filename")',
        "=[marks.xlsx]Sheet1!A1",
        "='C:\\school\\[marks.xlsx]Sheet1'!A1",
        "=program|'topic'!A1",
    ],
)
def test_what_reaches_the_network_or_files_is_refused(formula, provider):
    assert "not allowed" in run(formula.format(url=provider.url)).error.message


def test_a_formula_past_a_limit_is_an_error(monkeypatch):
    assert run("=" + "1+" * FORMULA_CHARS).error.kind == "too_long"
    assert run("=" + "+".join(["B2"] * 600)).answer.text == "1800"
    assert run("=REPT(A2:A5,10000)").error.kind == "output"
    monkeypatch.setattr(evaluating, "FORMULA_SECONDS", 0.001)
    assert run("=SUMPRODUCT(B2:B5*0)+SUM(SEQUENCE(900000))").error.kind in ("time", "memory")


@pytest.mark.parametrize(
    ("formula", "cells"),
    [
        ("=SUM(B2:B3)*$C$2+Z99", "B2 B3 C2"),
        ("=COUNT(B:B)", "B1 B2 B3 B4 B5"),
        ("=SUM(OFFSET(B2,1,1,2,1))", "B2 C3 C4"),
        ('=INDIRECT("C"&B2)', "B2 C3"),
        ("=C2/B4", "B4 C2"),
    ],
)
def test_the_cells_that_it_reads_are_listed(formula, cells):
    assert evaluate_formula(formula, SHOP).cells == set(cells.split())


def test_each_part_is_explained_with_its_value():
    steps = run('=IF(SUMIFS(B2:B5,E2:E5,"North",C2:C5,">="&C2)/B3>20%,"High","Low")').steps
    assert [(step.words, step.value.text) for step in steps] == [
        ('Add up Qty (B2:B5) where Region (E2:E5) is "North" and Price (C2:C5) is at least C2 (1.50)', "3"),
        ("Divide the result of step 1 by B3 (10)", "0.3"),
        ("Test whether the result of step 2 is more than 20%", "TRUE"),
        ('If the result of step 3 holds, give "High"; otherwise give "Low"', "High"),
    ]


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_every_function_that_is_described_exists_and_has_whole_words(function):
    assert has_function(function.name)
    for count in filter(function.takes, range(function.name in ("ROW", "COLUMN", "LET"), 7)):
        arguments = ["x", "B2"] * (count // 2) + ["x"] if function.name == "LET" else ["B2"] * count
        arguments = [
            name + "x" * index if name == "x" and index < count - 1 else name
            for index, name in enumerate(arguments)
        ]
        (step,) = tasks.evaluate(f"={function.name}({','.join(arguments)})", Table()).execution.steps
        assert not set(step.words) & set("{}<>")


@pytest.mark.parametrize(
    ("formula", "flagged"),
    [
        ("=13", True),
        ("=3+10", True),
        ("=B2*0+13", True),
        ("=SUM(G2:G5)", True),
        ("=IF(TRUE,13,B2)", True),
        ("=COUNTA(A2:A5)", False),
        ("=ROWS(A2:A5)", False),
        ('=IF(B2>100000,"Big","Small")', False),
        ('=COUNTIF(E2:E5,"West")', False),
        ('=COUNTIFS(E2:E5,"West",B2:B5,">500")', False),
    ],
)
def test_a_result_that_does_not_depend_on_the_table_is_flagged(formula, flagged):
    assert [finding.kind for finding in run(formula).findings] == ["ignores_table"] * flagged


def test_with_no_table_there_is_nothing_to_depend_on():
    execution = run("=ROUND(-PMT(0.5%,48,12000),2)", Table())
    assert (execution.answer.text, execution.findings) == ("281.82", ())


PIECES = st.sampled_from(
    [*'()+-*/^&%=<:,;"{} $', "1", "2,5", "B2", "A1:C3", "B:B", "D2", '"a"', "x", "#N/A", "TRUE"]
    + [
        f"{name}("
        for name in ("SUM", "IF", "INDEX", "LET", "LAMBDA", "MAX", "OFFSET", "LARGE", "DATE", "COUNTIF")
    ]
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(PIECES, max_size=7), st.integers(0, 2))
def test_any_text_gives_an_answer_or_an_error(pieces, closings):
    execution = tasks.evaluate("=" + "".join(pieces) + ")" * closings, SHOP).execution
    assert (execution.answer is None) != (execution.error is None)


SCORES = read_table("Score\n9\n9\n2\n2\n5\nabsent")


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("=MODE(A2:A6)", "9"),
        ("=MODE.SNGL(A:A)", "9"),
        ("=MODE(A6,A4:A5,A2:A3)", "2"),
        ("=MODE(A2:A6,5,5)", "5"),
        ("=MODE(IF(A2:A6<9,A2:A6))", "2"),
        ("=MODE(A2:A6/10+0.1)", "1"),
        ("=MODE.MULT(A2:A7)", "9, 2"),
        ("=INDEX(MODE.MULT(A2:A6),2)", "2"),
        ("=ROWS(MODE.MULT(A2:A6))", "2"),
        ("=MAX(ABS(MODE.MULT(-A2:A6)))", "9"),
        ("=MODE.MULT(A3:A6)", "2"),
        ("=ISNA(MODE(A3:A4,A6))", "TRUE"),
        ("=ISNA(MODE.MULT(A3:A4))", "TRUE"),
        ("=ERROR.TYPE(MODE(A2:A6,1/0))", "2"),
    ],
)
def test_of_equally_common_values_the_mode_is_the_first_as_in_excel(formula, result):
    assert run(formula, SCORES).answer.text == result
