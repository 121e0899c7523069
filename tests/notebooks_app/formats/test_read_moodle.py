import base64

import pytest

from progressive.marking import MarkingSettings
from tests.teachers_files import pairs, picture, read, warnings


def question(kind, html, rest="", files=""):
    wording = f'<questiontext format="html"><text><![CDATA[{html}]]></text>{files}</questiontext>'
    return f'<question type="{kind}"><name><text>Name</text></name>{wording}{rest}</question>\n'


def answer(text, fraction=100, tolerance=0):
    return f'<answer fraction="{fraction}"><text>{text}</text><tolerance>{tolerance}</tolerance></answer>'


def quiz(*questions):
    return read(
        '<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n' + "".join(questions) + "</quiz>", "bank.xml"
    )


def test_xml_gives_keys_tolerances_units_tags_and_images():
    path = "$course$/top/Default for 8B/Speed//time"
    unit = "<units><unit><multiplier>1</multiplier><unit_name>m/s</unit_name></unit></units>"
    file = f'<file name="a b.png" encoding="base64">{base64.b64encode(picture()).decode()}</file>'
    reading = quiz(
        f'<question type="category"><category><text>{path}</text></category></question>\n',
        question(
            "numerical",
            '<p>How fast?</p><img src="@@PLUGINFILE@@/a%20b.png" alt="A car">',
            answer("*", 0) + answer(9.8, 100, 0.05) + unit + "<unitgradingtype>1</unitgradingtype>",
            file,
        ),
        question("shortanswer", "Double x.", answer("2\\*x") + answer("x+x") + answer("x", 50)),
        question("multichoice", "Pick one."),
        question("essay", "Why?", "<graderinfo><text>Because.</text></graderinfo>"),
    )
    speed, double, essay = (item.draft for item in reading.items)
    assert (speed.text, speed.key, speed.tags) == ("How fast?", "9.8 m/s", ("speed/time",))
    assert speed.marking == MarkingSettings(tolerance="0.05", required_unit="m/s")
    assert (speed.figures[0].description, speed.figures[0].digest in reading.images) == ("A car", True)
    assert (double.key, double.marking.other_answers, essay.by_hand) == ("2*x", ("x+x",), True)
    assert ["part marks" in warnings(reading)[0], "Because." in warnings(reading)[1]] == [True, True]
    assert [(each.where, "multichoice" in each.reason) for each in reading.skipped] == [
        ("Question 3 (line 6)", True)
    ]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>Find 10<sup>3</sup>&nbsp;&times; 2.</p><p>Be<br>exact.</p>", "Find 10³ × 2.\n\nBe\nexact."),
        (r"<p>Is \(x<y\) if y>2?</p><script>alert(1)</script>", r"Is \(x<y\) if y>2?"),
        ("<p>Add <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math></p>", r"Add \(\frac{1}{2}\)"),
        ("<table><tr><td>x</td></tr><tr><td>1</td></tr></table>", "| x |\n| --- |\n| 1 |"),
    ],
)
def test_html_becomes_markdown(html, text):
    assert pairs(quiz(question("numerical", html, answer(1)))) == [(text, "1")]


def test_image_on_the_web_is_flagged():
    reading = quiz(question("numerical", '<p>Area?</p><img src="https://example.invalid/a.png">', answer(1)))
    assert "a.png is not in the file" in warnings(reading)[0]


GIFT = r"""// Exported
$CATEGORY: $course$/top/Number

::Pi:: Give pi to 2 places. {#3.14:0.005#Good}

// [tag:ranges]
Estimate 7 × 3. {#20..22}
When? {#
  =1822:0
  =%50%1822:2
}

::Solve::[html]<p>Solve 2x \= 8 \{for x\}.</p>{=4 =x\=4#Yes}

Half of 10 is {=5} exactly.

Find \(\frac{1}{2}\) of 8. {#4}

Pick one. {=1 ~2}

Is 7 prime? {T}

Explain why. {}

Just a note.
"""


def test_gift_gives_each_kind_or_a_reason():
    reading = read(GIFT, "bank.txt")
    assert pairs(reading) == [
        ("Give pi to 2 places.", "3.14"),
        ("Estimate 7 × 3.", "21"),
        ("When?", "1822"),
        ("Solve 2x = 8 {for x}.", "4"),
        ("Half of 10 is _____ exactly.", "5"),
        (r"Find \(\frac{1}{2}\) of 8.", "4"),
        ("Explain why.", ""),
    ]
    drafts = [item.draft for item in reading.items]
    assert [draft.marking.tolerance for draft in drafts[:3]] == ["0.005", "1", ""]
    assert (drafts[1].tags, drafts[3].marking.other_answers) == (("number", "ranges"), ("x=4",))
    assert drafts[-1].by_hand
    assert [each.where for each in reading.skipped] == ["Line 19", "Line 21", "Line 25"]


def test_list_with_braces_in_its_maths_is_not_gift():
    text = r"Find $\frac{1}{2}$ of {2, 4}."
    assert pairs(read(f"1. {text}\nAnswer: 1, 2")) == [(text, "1, 2")]
