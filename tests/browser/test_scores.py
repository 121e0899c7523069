import pytest
from playwright.sync_api import expect

from tests.browser.pages import button, open_question
from tests.provider import Stall
from tests.server import fence, wait_until

pytestmark = pytest.mark.browser


def test_teacher_reads_the_scores_and_compares_across_a_restart(page, provider, installation):
    provider.default = fence("const answer = 6 + 7;")
    open_question(page, "A coat costs")
    button(page, "Solve").click()
    wait_until(lambda: len(provider.requests) == 3)
    expect(page.locator(".questions")).to_contain_text("Failed")

    page.get_by_role("link", name="Scores", exact=True).click()
    failures = page.get_by_role("region", name="Kinds of failure")
    failures.get_by_text("Show as a table").click()
    expect(failures.get_by_role("row", name="The answer was wrong 3 100%")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV : By model").click()
    assert download.value.suggested_filename == "Scores - By model - Judged by the key.csv"

    provider.script("The answer is 1.", provider.default, Stall("The answer"))
    page.get_by_role("link", name="Compare", exact=True).click()
    page.get_by_label("Thorough The model").uncheck()
    page.get_by_label("Only the first questions").fill("2")
    button(page, "Start comparing").click()
    expect(page.locator("#progress")).to_contain_text("2 of 4 answers")
    wait_until(lambda: len(provider.requests) == 6)
    installation.stop()
    installation.start()
    expect(page.locator("#about")).to_contain_text("Finished")
    expect(page.locator("#questions tbody tr")).to_have_count(2)

    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
