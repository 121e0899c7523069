import subprocess
from datetime import date

import pytest

from tests.teachers_files import WORKSHEET, Document, maths, pairs, read, run, warnings, workbook, worksheet

TWO = [("What is 6 × 7?", "42"), ("Work out half of 9.", "4.5")]
RAISED = '<w:vertAlign w:val="superscript"/>'


def text_of(content):
    return read(Document().add(content, 0).data).items[0].draft.text


def test_worksheet_gives_its_questions_parts_image_and_keys():
    reading = read(worksheet())
    assert (pairs(reading), reading.skipped, reading.title) == (WORKSHEET, [], "Year 9 revision")
    assert [item.draft.part for item in reading.items] == ["", "", "a", "b.i", "b.ii", ""]
    assert [len(item.draft.figures) for item in reading.items] == [0, 0, 1, 1, 1, 0]
    assert reading.items[-1].draft.by_hand
    assert "2m + 1 and 2n + 1" in warnings(reading)[0]


def tag(name, settings="", **parts):
    inside = "".join(
        f"<m:{part}>{xml if '<' in xml else maths(xml)}</m:{part}>" for part, xml in parts.items()
    )
    return f"<m:{name}><m:{name}Pr>{settings}</m:{name}Pr>{inside}</m:{name}>"


@pytest.mark.parametrize(
    ("equation", "latex"),
    [
        (tag("sSup", e="x", sup="12") + maths("−4≤0"), r"x^{12}-4\le 0"),
        (tag("sSup", e=tag("d", e="x+1"), sup="2"), "(x+1)^{2}"),
        (tag("sSup", e="x+1", sup="2"), "{x+1}^{2}"),
        (tag("rad", '<m:degHide m:val="1"/>', deg="", e="50"), r"\sqrt{50}"),
        (tag("rad", deg="3", e="27"), r"\sqrt[3]{27}"),
        (tag("d", e=tag("f", num="1", den="2")), r"\left(\frac{1}{2}\right)"),
        (tag("d", '<m:begChr m:val="|"/><m:endChr m:val="|"/>', e="x"), "|x|"),
        (tag("d", e=tag("f", '<m:type m:val="noBar"/>', num="5", den="2")), r"\binom{5}{2}"),
        (tag("nary", '<m:chr m:val="∑"/>', sub="k=1", sup="9", e="k"), r"\sum_{k=1}^{9} k"),
        (tag("nary", sub="0", sup="1", e="x dx"), r"\int_{0}^{1} x dx"),
        (tag("func", fName="sin", e="30°"), r"\sin 30°"),
        (maths("0.") + tag("acc", '<m:chr m:val="&#x307;"/>', e="3"), r"0.\dot{3}"),
        (
            tag("d", e=f"<m:m><m:mr><m:e>{maths(1)}</m:e></m:mr><m:mr><m:e>{maths(2)}</m:e></m:mr></m:m>"),
            r"\begin{pmatrix}1 \\ 2\end{pmatrix}",
        ),
    ],
)
def test_equation_becomes_latex(equation, latex):
    assert text_of(f"{run('Find ')}<m:oMath>{equation}</m:oMath>") == f"Find ${latex}$"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (run("Find 2") + run("1", RAISED) + run("0", RAISED), "Find 2¹⁰"),
        (run("Find 8") + run("2/3", RAISED), "Find 8^(2/3)"),
        (run("The 5") + run("th", RAISED) + run(" is 90") + run("o", RAISED), "The 5th is 90°"),
        (
            run("Find 3")
            + '<w:r><w:sym w:font="Symbol" w:char="F0B4"/></w:r>'
            + run("p", '<w:rFonts w:ascii="Symbol"/>'),
            "Find 3×π",
        ),
        (
            run("Halve ")
            + "<w:del><w:r><w:delText>8</w:delText></w:r></w:del>"
            + f"<w:ins>{run('9')}</w:ins>",
            "Halve 9",
        ),
        (run("Is $5 more than ") + f"<m:oMath>{maths('x')}</m:oMath>", r"Is $5 more than \(x\)"),
        (
            f"<w:sdt>{run('Halve ')}</w:sdt><w:hyperlink>{run('9')}</w:hyperlink>",
            "Halve 9",
        ),
    ],
)
def test_text_reads_as_it_is_shown(content, text):
    assert text_of(content) == text


def test_deleted_question_takes_no_number():
    document = Document().add(TWO[0][0], 0)
    document.add(
        "<w:del><w:r><w:delText>Old</w:delText></w:r></w:del>", 0, settings="<w:rPr><w:del/></w:rPr>"
    )
    document.add(TWO[1][0], 0).add("Answers").add("1. 42").add("2. 4.5")
    assert pairs(read(document.data)) == TWO


def test_text_box_is_read_once():
    box = f"<w:pict><w:txbxContent><w:p>{run('Use 3.14.')}</w:p></w:txbxContent></w:pict>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    assert (
        text_of(f"{run('Find 2π.')}<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>")
        == "Find 2π.\nUse 3.14."
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('<w:r><w:object><o:OLEObject ProgID="Equation.DSMT4"/></w:object></w:r>', "MathType"),
        ("<w:r><w:pict><v:oval/></w:pict></w:r>", "shape"),
        (run("secret", "<w:vanish/>"), "“secret”"),
    ],
)
def test_what_cannot_be_read_is_flagged(content, words):
    assert words in warnings(read(Document().add(run("Find ") + content, 0).data))[0]


@pytest.mark.parametrize(
    "key",
    [
        [["Question", "Answer", "Marks"], ["1", "42", "1"], ["2", "4.5", "2"]],
        [["1", "42"], ["2", "4.5"]],
        [["1.", "42", "2.", "4.5"]],
        [["Question", "1", "2"], ["Answer", "42", "4.5"]],
        [["1) 42", "2) 4.5"]],
    ],
)
def test_key_in_a_table(key):
    document = Document().add(TWO[0][0], 0).add(TWO[1][0], 0).add("Answer key").table(key)
    assert pairs(read(document.data)) == TWO


@pytest.mark.parametrize(
    "rows",
    [
        [["Question", "Answer"], *TWO],
        [
            ["No.", "Question", "Marks", "Answer"],
            *([str(n), text, "2", key] for n, (text, key) in enumerate(TWO, 1)),
        ],
        [[str(n), f"{text}\nAnswer: {key}"] for n, (text, key) in enumerate(TWO, 1)],
        [[f"{n}. {text}\nAnswer: {key}" for n, (text, key) in enumerate(TWO, 1)]],
    ],
)
def test_questions_laid_out_in_a_table(rows):
    assert pairs(read(Document().table(rows).data)) == TWO


def test_table_of_data_stays_in_its_question():
    document = Document().add("Find the mean.", 0).table([["Score", "Count"], ["1", "4"], ["2", "6"]])
    assert pairs(read(document.add("Answer: 1.6").data)) == [
        ("Find the mean.\n\n| Score | Count |\n| --- | --- |\n| 1 | 4 |\n| 2 | 6 |", "1.6")
    ]


@pytest.mark.slow
def test_files_that_libreoffice_writes(require_program, tmp_path):
    def convert(kind, *names):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [require_program("soffice"), profile, "--headless", "--convert-to", kind, "--outdir", "out"]
        subprocess.run([*command, *names], cwd=tmp_path, check=True, capture_output=True)

    cells = [(0.35, "0%"), (18.5, '"£"0.00'), (1 / 3, "?/?"), 0.125, (date(2025, 3, 4), "d-mmm"), 2.0**70]
    rows = [
        ("Term 2",),
        (),
        ("Question", "Answer"),
        *((f"Find {n} × 2².", cell) for n, cell in enumerate(cells)),
    ]
    (tmp_path / "sheet.xlsx").write_bytes(workbook({"A": rows}))
    (tmp_path / "paper.docx").write_bytes(worksheet())
    convert("docx:MS Word 2007 XML", "paper.docx")
    convert("ods", "sheet.xlsx")
    convert("xlsx", "out/sheet.ods")

    assert pairs(read((tmp_path / "out/paper.docx").read_bytes())) == WORKSHEET
    expected = [(f"Find {n} × 2².", key) for n, key in enumerate(["35%", "£18.50", "1/3", "0.125", "", ""])]
    for name in ("sheet.ods", "sheet.xlsx"):
        reading = read((tmp_path / "out" / name).read_bytes(), name)
        assert (pairs(reading), len(warnings(reading))) == (expected, 2), name
