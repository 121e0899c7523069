import json
from pathlib import Path

import pytest

from progressive.marking import MarkingSettings
from progressive.spreadsheets import Spreadsheet, check_reference, mark_formula, read_table
from progressive.spreadsheets.verdicts import ONLY_FITS, WRONG_FORMULA

TASKS = [
    json.loads(line) for line in (Path(__file__).parents[2] / "cases/formulas.jsonl").read_text().splitlines()
]
MARKS = "Pupil,Mark/Amir,62/Bea,48/Cleo,75/Dev,55"
ORDER = "Item,Qty,Price,Cost/Pen,12,0.80,9.60/Pad,5,2.25,11.25/Glue,3,1.40,4.20"


def sheet(table, reference=""):
    return Spreadsheet(read_table(table.replace("/", "\n")), reference)


@pytest.mark.parametrize("task", TASKS, ids=[task["formula"] for task in TASKS])
def test_another_right_formula_passes_and_one_that_only_fits_does_not(task):
    spreadsheet = Spreadsheet(read_table(task["table"]), task["formula"])
    assert mark_formula(task["also_right"], spreadsheet).verdict == "correct"
    assert mark_formula(task["only_fits"], spreadsheet) == ONLY_FITS


@pytest.mark.parametrize(
    ("table", "reference", "given"),
    [
        (ORDER, "=SUM(D2:D4)", "=SUMPRODUCT(B2:B4,C2:C4)"),
        (ORDER, "=B3*C3", "=D3"),
        ("Day,Sold/Mon,4/Tue,9/Wed,6/Total,19", "=B2/SUM(B2:B4)", "=B2/B5"),
        (MARKS, "=B4", '=VLOOKUP("Cleo",A2:B5,2,FALSE)'),
        (MARKS, "=AVERAGE(B2:B5)", "=SUM(B:B)/4"),
        (MARKS, "=RANK(B2,B2:B5)", '=COUNTIF(B2:B5,">"&B2)+1'),
        (MARKS, "=FILTER(A2:A5,B2:B5>50)", "=TRANSPOSE(FILTER(A2:A5,B2:B5>=51))"),
        ("Year,Sales/2021,8/2022,5/2023,9", "=B3", "=VLOOKUP(2022,A2:B4,2,0)"),
        ("Net,VAT/40,20%", "=A2*0.2", "=A2*B2"),
        ("Net,VAT/40.15,10%", "=ROUND(A2*(1+B2),2)", "=ROUND(A2+A2*B2,2)"),
        ("In,Out/9:15,16:45", "=(B2-A2)*24", "=MOD(B2-A2,1)*24"),
        (
            "Code,Qty,,Code,Price/1,2,,1,5/3,4,,2,7/1,6,,3,9/2,1",
            "=SUMPRODUCT(SUMIF(A2:A5,D2:D4,B2:B5),E2:E4)",
            "=SUMPRODUCT(B2:B5,SUMIF(D2:D4,A2:A5,E2:E4))",
        ),
        ("Name,Mark,,Find/Amir,62,,Bea/Bea,48/Cleo,75", "=SUMIF(A2:A4,D2,B2:B4)", "=VLOOKUP(D2,A2:B4,2,0)"),
        (
            "Size/4/6/4/7/5/4",
            "=MODE(A2:A7)",
            "=INDEX(A2:A7,MATCH(MAX(COUNTIF(A2:A7,A2:A7)),COUNTIF(A2:A7,A2:A7),0))",
        ),
        ("Pupils,137/Seats,52", "=ROUNDUP(B1/B2,0)", "=CEILING(B1,B2)/B2"),
        ("n,Term/1,3/2,7/3,11/4,15", "=B5+(B3-B2)", "=B5+(B5-B4)"),
        ("n,Term/1,3/2,6/3,12/4,24", "=B3/B2", "=B5/B4"),
        ("Term,5,8,11,14", "=C1-B1", "=E1-D1"),
        ("Colour,P/Red,0.2/Blue,0.5/Green,0.3", "=1-B2", "=B3+B4"),
        ("Colour,Count/Red,12/Blue,8/Total,20", "=B2/B4", "=B2/(B2+B3)"),
        (",Yes,No,Total/Boys,4,9,13/Girls,7,5,12/Total,11,14,25", "=B2/D4", "=B2/SUM(B2:C3)"),
        (
            "Day,Paid/2024-01-05,4/2024-03-09,7/2024-12-11,2",
            '=SUMIFS(B2:B4,A2:A4,">="&DATE(2024,3,1),A2:A4,"<"&DATE(2024,4,1))',
            "=SUMPRODUCT((MONTH(A2:A4)=3)*B2:B4)",
        ),
        ("Score/95%/82%/91%/78%", '=COUNTIF(A2:A5,">0.9")', '=COUNTIF(A2:A5,">90%")'),
        ("Length/4.35", "=ROUNDDOWN(A2,1)", "=FLOOR(A2,0.1)"),
        ("Born/2010-05-06", "=TODAY()-A2", "=INT(NOW())-A2"),
        ("", "=PMT(5%/12,360,-200000)", "=200000*(0.05/12)/(1-(1+0.05/12)^-360)"),
    ],
)
def test_a_right_formula_may_lean_on_what_the_table_promises(table, reference, given):
    assert mark_formula(given, sheet(table, reference)).verdict == "correct"


@pytest.mark.parametrize(
    ("table", "reference", "given"),
    [
        (MARKS, "=MAX(B2:B5)", "=MAX(B2:B4)"),
        (MARKS, "=MAX(B2:B4)", "=MAX(B2:B5)"),
        (ORDER, "=MAX(B2:B4)", "=MAX(B2:C4)"),
        (MARKS, "=COUNT(B2:B5)", "=4"),
        (MARKS, "=COUNT(B2:B5)", "=B2*0+4"),
        (MARKS, '=VLOOKUP("Bea",A2:B5,2,FALSE)', '=VLOOKUP("Bea",A2:B5,2)'),
        (MARKS, '=IF(B2>=70,"A",IF(B2>=60,"B","C"))', '=IF(B2>70,"A",IF(B2>=60,"B","C"))'),
        ("Mark/4//8/6", "=AVERAGE(A2:A5)", "=SUM(A2:A5)/3"),
        ("Sold,Days/10,2", "=IF(B2=0,0,A2/B2)", "=A2/B2"),
        ("Mark/72/68/75/85", '=COUNTIF(A2:A5,">=50")', '=COUNTIF(A2:A5,">=40")'),
        ("Bill/5000", "=IF(A2>100,A2*0.1,0)", "=A2*0.1"),
        ("Has,Needs/500,400", '=IF(A2>=B2,"Yes","No")', '=IF(A2>B2,"Yes","No")'),
        ("a,b/90,14", "=MAX(A2,B2)", "=A2"),
        ("a,b/90,14", "=ABS(A2-B2)", "=A2-B2"),
        ("Mark/10/20/30/40", "=AVERAGE(A2:A5)", "=MEDIAN(A2:A5)"),
        ("n,Term/1,3/2,7/3,11/4,15", "=B5+(B3-B2)", "=B5+4"),
        ("Colour,P/Red,0.2/Blue,0.5/Green,0.3", "=1-B2", "=B3+0.3"),
        ("a,b/2,2", "=A2*B2", "=A2+B2"),
        ("Member,Fee/TRUE,20", "=IF(A2,B2/2,B2)", "=B2/2"),
        ("Member,Fee/yes,20", '=IF(A2="yes",B2/2,B2)', "=B2/2"),
    ],
)
def test_a_formula_that_only_fits_the_example_is_caught(table, reference, given):
    assert mark_formula(given, sheet(table, reference)) == ONLY_FITS


def test_a_wrong_result_gives_nothing_of_the_right_one_away():
    assert mark_formula("=MIN(B2:B5)", sheet(MARKS, "=MAX(B2:B5)")) == WRONG_FORMULA
    assert "capital letters" in mark_formula("=A2", sheet(MARKS, "=UPPER(A2)")).reason
    assert "a list" in mark_formula("=B2:B5", sheet(MARKS, "=B2")).reason


def test_a_malformed_formula_is_unreadable_and_one_that_fails_is_incorrect():
    unreadable, failed = (mark_formula(one, sheet(MARKS, "=B2")) for one in ("=B2+*3", "=B2/C2"))
    assert (unreadable.verdict, unreadable.position, failed.verdict) == ("unreadable", 4, "incorrect")


def test_the_settings_round_unless_rounding_is_the_task():
    settings = MarkingSettings(decimal_places=1)
    assert mark_formula("=ROUND(B2/7,1)", sheet(MARKS, "=B2/7")) == WRONG_FORMULA
    assert mark_formula("=ROUND(B2/7,1)", sheet(MARKS, "=B2/7"), settings).verdict == "correct"
    assert mark_formula("=B2/7", sheet(MARKS, "=ROUND(B2/7,1)"), settings) == WRONG_FORMULA
    assert (
        mark_formula("=B2*3.14", sheet(MARKS, "=B2*PI()"), MarkingSettings(tolerance="1%")).verdict
        == "correct"
    )


@pytest.mark.parametrize(
    ("given", "key", "verdict"),
    [
        ("=SUM(B2:B5)", "240", "correct"),
        ("=B2/B3", "31/24", "correct"),
        ("=240", "240", "incorrect"),
        ("=A4", "cleo", "correct"),
        ("=A4", "Cole", "incorrect"),
        ("=DATE(2024,1,B2)", "2 March 2024", "correct"),
        ("=SUM(B2:B5)", "", "undecided"),
    ],
)
def test_with_no_reference_the_key_judges_a_result_that_depends_on_the_table(given, key, verdict):
    assert mark_formula(given, sheet(MARKS), key=key).verdict == verdict


def test_a_reference_that_fails_or_is_random_judges_nothing():
    assert "#DIV/0!" in check_reference(sheet(MARKS, "=B2/0"))
    assert check_reference(sheet(MARKS, "=B2")) == ""
    for reference in ("=B2/0", "=B2*RAND()"):
        assert mark_formula("=B2", sheet(MARKS, reference)).verdict == "undecided"


def test_formula_that_finds_the_first_of_two_modes_agrees_with_mode():
    given = "=INDEX(A2:A6,MATCH(MAX(COUNTIF(A2:A6,A2:A6)),COUNTIF(A2:A6,A2:A6),0))"
    assert mark_formula(given, sheet("Score/9/9/2/2/5", "=MODE(A2:A6)")).verdict == "correct"
