import io

import docx
import pytest

from tests.teachers_files import pairs, read

ONE, TWO = "List Number", "List Number 2"


def document(*blocks):
    """A block is a paragraph's text and style, or a table's rows."""
    written = docx.Document()
    for block in blocks:
        if isinstance(block, tuple):
            written.add_paragraph(*block)
            continue
        table = written.add_table(len(block), len(block[0]))
        for row, texts in zip(table.rows, block, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
    written.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("style", [ONE, TWO])
@pytest.mark.parametrize("heading", [("Answer Key", "Heading 1"), ("Answers", None)])
def test_key_that_starts_with_a_fraction_is_found_however_it_is_numbered(heading, style):
    file = document(("Halve 3/2.", ONE), ("Halve 8.", ONE), heading, ("3/4", style), ("4", style))
    assert pairs(read(file)) == [("Halve 3/2.", "3/4"), ("Halve 8.", "4")]


def test_second_list_style_holds_the_parts():
    parts = [("Halve it.", TWO), ("Double it.", TWO)]
    reading = read(document(("Take 8.", ONE), *parts, ("Take 6.", ONE), *parts))
    assert [(item.draft.stem, item.draft.part) for item in reading.items] == [
        (stem, part) for stem in ("Take 8.", "Take 6.") for part in "ab"
    ]


@pytest.mark.parametrize(
    "header", [("Result", "Frequency"), ("A", "B"), ("Answer", "Pupils"), ("Number", "Result")]
)
def test_data_with_a_header_like_that_of_a_key_stays_in_its_question(header):
    file = document(("Find the mean.", ONE), [header, ("1", "7"), ("2", "9")], ("Halve 8.", ONE))
    (mean, key), other = pairs(read(file))
    assert ("| 2 | 9 |" in mean, key, other) == (True, "", ("Halve 8.", ""))


def test_table_of_questions_and_answers_needs_no_header():
    rows = [("What is 2 + 2?", "4"), ("Find half of 3/2.", "3/4")]
    assert pairs(read(document(rows))) == rows
