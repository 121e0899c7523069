import pytest
from playwright.sync_api import expect

from tests.browser.pages import button, create_account, open_question

pytestmark = pytest.mark.browser


def test_question_is_added_found_moved_deleted_and_brought_back(page):
    rows = page.locator(".questions > li")
    page.get_by_role("link", name="Add a question").click()
    page.get_by_label("Question", exact=True).fill("Simplify the zebra $\\sqrt{8}$.")
    page.get_by_label("Key (optional)").fill("2 sqrt(2")
    expect(page.locator("#key-preview mark")).to_be_attached()
    page.get_by_label("Key (optional)").fill("2 sqrt(2)")
    expect(page.locator("#key-preview msqrt")).to_be_visible()
    button(page, "Save").click()
    expect(page.locator("body[data-connected] .questions > li").nth(20)).to_contain_text("zebra")

    button(page, "Move up").focus()
    for place in (19, 18):
        page.keyboard.press("Enter")
        expect(rows.nth(place)).to_contain_text("zebra")
    rows.nth(18).drag_to(rows.nth(16))
    expect(rows.nth(16)).to_contain_text("zebra")

    page.get_by_role("searchbox").fill("zebra")
    expect(rows).to_have_count(1)
    button(page, "Delete").click()
    expect(rows).to_have_count(20)
    button(page, "Undo").click()
    expect(rows.nth(16)).to_contain_text("zebra")


def test_phone_shows_one_panel_at_a_time_without_scrolling_sideways(page):
    page.set_viewport_size({"width": 360, "height": 740})
    open_question(page, "Light travels")
    for name in ("Notes", "Questions", "Chat"):
        button(page, name).click()
        expect(page.locator(".panel:visible")).to_have_attribute("aria-label", name)
        assert page.evaluate("() => document.documentElement.scrollWidth") == 360


def test_administrator_tests_the_model_and_invites_a_colleague(page, provider, installation, browser):
    provider.script("Hello!")
    page.goto(f"{installation.url}/settings/models/")
    button(page.locator("#solving"), "Save and test").click()
    expect(page.locator("#solving")).to_contain_text("The test passed")

    page.get_by_role("link", name="Teachers").click()
    page.get_by_label("Who is it for?").fill("A colleague")
    button(page, "Make an invitation link").click()
    with browser.new_context() as context:
        theirs = context.new_page()
        create_account(theirs, page.get_by_label("Send this link").input_value(), "colleague")
        theirs.get_by_role("link", name="Settings").click()
        expect(theirs.locator(".subnav a")).to_have_text(["Solving", "Password"])
