import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.pages import button

pytestmark = pytest.mark.browser

ARCHIVE = Path(__file__).parents[1] / "tutor" / "exporting" / "version-1.progtutor.zip"


def test_a_teacher_chooses_questions_prints_them_and_downloads_them(page, installation, require_program):
    def pages_of(pdf):
        command = [require_program("pdftotext"), "-layout", "-", "-"]
        text = subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()
        return [" ".join(each.split()) for each in text.split("\f")[:-1]]

    assert installation.run("import", ARCHIVE).returncode == 0
    page.goto(f"{installation.url}/notebooks/2/print/")
    page.get_by_label("Working space").select_option("large")
    page.get_by_role("textbox", name="Questions").fill("1, 3-4")
    expect(page.locator(".paper.space-large .exercises > li")).to_have_count(3)
    first, second, third = pages_of(page.pdf(format="A4"))
    assert first.startswith("Year 9: mixed revision Name Date 1. A pen costs $5")
    assert second.startswith("3. The triangle has a right angle")
    assert ("(a) Find its area" in second, "(c) Find its smallest" in third) == (True, True)
    assert not any(word in first for word in ("Sign out", "Working space", "70"))

    page.get_by_text("Different numbers for each student").click()
    page.get_by_label("Or this many copies").fill("2")
    expect(page.locator(".paper")).to_have_count(2)
    assert ["Copy" in each for each in pages_of(page.pdf(format="A4"))] == [True, False, False] * 2
    page.get_by_role("link", name="Answer key").click()
    expect(page.locator(".paper.key").last).to_contain_text("24 cm²")

    page.get_by_role("link", name="Export", exact=True).click()
    page.get_by_label("Only those with a verified solution").check()
    expect(page.get_by_text("Each has a verified solution.")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Download Word worksheet").click()
    assert download.value.suggested_filename == "Year 9 mixed revision.docx"
