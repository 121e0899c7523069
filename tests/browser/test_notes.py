import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import open_question

pytestmark = pytest.mark.browser

SAVE = "**/note/"


@pytest.fixture
def tab(page):
    open_question(page, "A train covers")
    return page


def notes(page):
    return page.get_by_label("Your notes on this question")


def another_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("body[data-connected]")).to_be_visible()
    return other


def saved(page):
    expect(page.locator("#note-status")).to_have_text("Saved")


def waiting(page):
    expect(page.locator("#note-status")).to_contain_text("Kept in this browser")


def test_notes_save_themselves_and_preview_maths(tab):
    notes(tab).fill("\n**Speed** is $\\frac{d}{t}$ and costs $5 or $10.")
    expect(tab.locator("#note-preview mfrac")).to_be_visible()
    saved(tab)
    tab.reload()
    expect(notes(tab)).to_have_value("\n**Speed** is $\\frac{d}{t}$ and costs $5 or $10.")
    expect(tab.locator("#note-preview")).to_contain_text("costs $5 or $10.")


def test_two_tabs_that_edit_at_once_lose_nothing(tab):
    other = another_tab(tab)
    other.route(SAVE, lambda route: route.abort())
    notes(other).fill("From the second tab")
    waiting(other)
    notes(tab).fill("From the first tab")
    saved(tab)
    other.unroute(SAVE)
    for page in (other, tab):
        expect(notes(page)).to_have_value("From the first tab\nFrom the second tab")


def test_text_typed_while_the_server_is_down_survives_closing_the_tab(tab, installation):
    installation.kill()
    notes(tab).fill("Written in the dark")
    waiting(tab)
    url, later = tab.url, tab.context.new_page()
    tab.close()
    installation.start()
    later.goto(url)
    expect(notes(later)).to_have_value("Written in the dark")


def test_save_whose_answer_was_lost_is_not_doubled(tab):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    tab.route_web_socket(re.compile("/live/"), lambda socket: None)
    tab.reload()
    tab.route(SAVE, lose_the_answer)
    notes(tab).fill("A frist line")
    waiting(tab)
    notes(tab).fill("A first line")
    tab.unroute_all(behavior="ignoreErrors")
    saved(tab)
    tab.reload()
    expect(notes(tab)).to_have_value("A first line")


def test_overlong_note_names_the_limit_and_stays(tab):
    notes(tab).fill("word " * 40_001)
    expect(tab.locator("#note-problem")).to_contain_text("limit is 200,000")
    expect(notes(tab)).to_have_value(re.compile(r"^.{200005}$"))
    notes(tab).fill("Shorter")
    saved(tab)
    expect(tab.locator("#note-problem")).to_be_hidden()
