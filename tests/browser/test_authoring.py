"""From a teacher's own Word file to a printed worksheet."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.pages import button
from tests.browser.worksheet import solver, word_file

pytestmark = pytest.mark.browser

QUESTIONS = {
    "A box holds 12 pens. How many pens are in 7 boxes?": ("84", "12", "7", "*"),
    "A rope of 96 m is cut into 8 equal pieces. How long is each piece?": ("12 m", "96", "8", "/"),
    "Tickets cost 15 pence each. What do 6 tickets cost in pence?": ("90", "15", "6", "+"),
    "A tank holds 250 litres and 75 litres leak out. How many litres remain?": ("185", "250", "75", "-"),
    "A shelf has 31 books and gets 18 more. How many books are on it?": ("49", "31", "18", "+"),
}


def press_until(page, key, condition):
    """A key pressed in the moment after the question changes is ignored."""
    page.wait_for_timeout(300)
    page.keyboard.press(key)
    condition()


def test_word_file_becomes_a_printed_worksheet(page, provider, tmp_path, require_program):
    provider.default = solver(QUESTIONS, "Price times tickets")
    page.get_by_role("link", name="Import", exact=True).click()
    page.locator("[type=file]").set_input_files(word_file(QUESTIONS, tmp_path / "Week 1.docx"))
    page.get_by_label("Add to").select_option(label="A new notebook")
    expect(page.get_by_label("Its name")).to_be_visible()
    button(page, "Import 5 questions").click()

    button(page, "Solve all").click()
    entries, shown = page.locator("#entries > li"), page.locator(".reviewing")
    expect(page.locator("#stage-solve")).to_contain_text("Nothing is left to solve", timeout=120_000)
    expect(entries.nth(0)).to_contain_text(re.compile("Tickets.*Disagrees with the key", re.DOTALL))

    entries.nth(0).get_by_role("link").click()
    expect(shown).to_contain_text("Tickets cost")
    press_until(page, "3", expect(shown.locator(":popover-open textarea")).to_be_focused)
    page.keyboard.type("Price times tickets\n")
    expect(shown.locator(".changes")).to_contain_text("The answer was 21")
    expect(shown.locator(".changed")).to_have_count(1)
    page.get_by_label("Comments").uncheck()
    expect(shown.locator(".step-words").first).to_be_hidden()
    page.get_by_label("Comments").check()
    press_until(page, "a", lambda: expect(entries).to_have_count(4))

    expect(shown).to_contain_text("The key is wrong: approve 175")
    press_until(page, "w", lambda: expect(entries).to_have_count(3))
    press_until(page, "s", lambda: expect(shown).to_contain_text("A rope"))
    press_until(page, "r", expect(shown.locator(":popover-open textarea")).to_be_focused)
    page.keyboard.press("Escape")
    button(page, "Tick all that agree").click()
    page.get_by_role("button", name="Approve ticked (3)").click()
    expect(page.locator("#queue-empty")).to_contain_text("Every question is approved")
    button(page, "Publish all approved").click()
    expect(page.locator("#stage-use")).to_contain_text("5 of 5 published")

    page.get_by_role("link", name="Print", exact=True).click()
    printed = {}
    for sheet in ("Worksheet", "Answer key", "Solutions"):
        page.get_by_role("link", name=sheet, exact=True).click()
        expect(page.get_by_role("link", name=sheet, exact=True)).to_have_attribute("aria-current", "page")
        page.pdf(path=tmp_path / "sheet.pdf")
        command = [require_program("pdftotext"), tmp_path / "sheet.pdf", "-"]
        printed[sheet] = " ".join(subprocess.check_output(command, encoding="utf-8").split())
    assert all(text in printed["Worksheet"] for text in QUESTIONS)
    assert [sheet for sheet, text in printed.items() if "175" in text] == ["Answer key", "Solutions"]
    assert "Price times tickets" in printed["Solutions"]
