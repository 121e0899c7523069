"""Each format that goes both ways: what is exported reads back as the same questions."""

import math
import re
from dataclasses import replace

import pytest

from notebooks_app.actions.questions import add_questions
from notebooks_app.drafts import Draft
from notebooks_app.formats.readers import read_file
from notebooks_app.formats.source import Source
from progressive.marking import MarkingSettings, Verdict, mark
from tests.tutor.exporting.sample import triangle
from tutor.exporting.choice import listing, questions_of
from tutor.exporting.files import SUFFIXES
from tutor.exporting.handouts import handout_of
from tutor.pages import markdown

AWKWARD = [
    Draft("What is 20!?", str(math.factorial(20))),
    Draft("-3 × ¼ is what?", "-3/4"),
    Draft('Zoë said "add them", so: 1, 5; 2\nand then 3. What is the total?', "0.10"),
    Draft("Factorise $x^2 - 1$.", "(x - 1)*(x + 1)"),
    Draft("Simplify $\\sqrt{8}$.", "2*sqrt(2)", part="i", stem="Do not use a calculator."),
    Draft("Solve $2x < 8$.", "x < 4", part="ii", stem="Do not use a calculator."),
    Draft("Name a prime."),
    Draft("What is half of 50%?", "25%"),
]


@pytest.fixture
def there_and_back(sample, export):
    add_questions(sample, AWKWARD)

    def read(format):
        sent = [entry.draft for entry in handout_of(sample, questions_of(listing(sample))).entries]
        reading = read_file(Source(f"sent{SUFFIXES[format]}", export(sample, format)))
        return sent, [item.draft for item in reading.items], reading

    return read


def shown(text):
    """What a reader sees: the words, and the signs of the typeset maths."""
    return re.sub(r"<[^>]*>|\s", "", markdown.render(text))


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_table_keeps_all_but_images(there_and_back, format):
    sent, back, _ = there_and_back(format)
    assert back == [replace(draft, figures=()) for draft in sent]


@pytest.mark.parametrize("format", ["moodle", "docx"])
def test_a_document_keeps_words_maths_parts_and_images(there_and_back, format):
    sent, back, reading = there_and_back(format)
    for before, after in zip(sent, back, strict=True):
        assert (shown(after.text), shown(after.stem)) == (shown(before.text), shown(before.stem))
        assert (after.part, after.figures) == (before.part, before.figures)
        assert bool(after.key) == (format == "moodle" and bool(before.key))
        if after.key:
            rounding = MarkingSettings(decimal_places=2 if "2 decimal" in before.text else None)
            right = "0.67" if rounding.rounds else before.key
            assert mark(after.key, right, rounding).verdict is Verdict.CORRECT, after.key
    assert back[7].by_hand
    assert [image.data for image in reading.images.values()] == [triangle().data]


def test_moodle_also_keeps_tolerances_units_and_tags(there_and_back):
    sent, back, _ = there_and_back("moodle")
    assert [draft.marking for draft in back[3:6]] == [draft.marking for draft in sent[3:6]]
    assert "shape" in back[3].tags
