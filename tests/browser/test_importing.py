import pytest
from playwright.sync_api import expect

from tests.browser.pages import button

pytestmark = pytest.mark.browser

DROP = """text => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "Halves.csv"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_dropped_sheet_is_mapped_previewed_and_imported(page, installation):
    page.goto(f"{installation.url}/import/")
    page.evaluate(DROP, "Question,Answer,Revised\nHalve $\\frac{3}{2}$.,04-Mar,3/4")
    expect(page.locator("#listing")).to_contain_text("“04-Mar” is a date")
    expect(page.locator("#listing mfrac")).to_be_visible()

    page.get_by_label("Column C: Revised").select_option("Key")
    expect(page.locator("#listing .key")).to_contain_text("3/4")
    page.reload()
    expect(page.get_by_label("Column C: Revised")).to_have_value("key")

    page.get_by_label("Its name").fill("Fractions")
    button(page, "Import 1 question").click()
    expect(page.locator("#toasts")).to_contain_text("Imported 1 question.")
    expect(page.locator("main")).to_contain_text("Fractions")


def test_paste_past_the_limit_is_refused_and_stays_on_the_page(page, installation):
    page.goto(f"{installation.url}/import/")
    box = page.get_by_label("Or paste your questions")
    # Hidden, so that the browser need not lay out 10 MB of text.
    box.evaluate("box => { box.style.display = 'none'; box.value = 'x'.repeat(10 * 2 ** 20); }")
    button(page, "Preview").click()
    expect(page.locator("#problem")).to_contain_text("Save this as a text file")
    assert page.evaluate("document.getElementById('upload').text.value.length") == 10 * 2**20
