"""From a failure on the command line, through a teacher's correction in words, to training data."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.pages import button
from tests.corrections import GIVEN, WRONG, reply

pytestmark = pytest.mark.browser

QUESTION = "There are 6 boxes of 7 pens. How many pens are there in all?"


def test_teacher_corrects_a_failure_in_words_and_downloads_its_examples(
    page, installation, provider, tmp_path
):
    page.get_by_role("link", name="Failures").click()
    expect(page.get_by_text("No failures yet")).to_be_visible()
    provider.script(reply(WRONG), "const answer = boxes * each;\n```")
    installation.json("solve", QUESTION, "--expect", "42", "-H", 0, status=1)
    page.reload()
    page.get_by_role("link", name=QUESTION).click()

    button(page, "Edit the step “In all”").click()
    page.locator(":popover-open textarea").fill("Boxes times pens")
    button(page, "Redo from here").click()
    expect(page.locator("#correction")).to_contain_text("Agrees with the key")
    button(page, "Approve").click()
    expect(page.locator("#correction")).to_contain_text("Approved by a teacher")

    card = tmp_path / "card.md"
    rows = installation.json("export-training", "--format", "dpo", "--card", card)
    right = reply(f"{GIVEN}// Boxes times pens\nconst answer = boxes * each;")
    assert [(row["chosen"][0]["content"], row["rejected"][0]["content"]) for row in rows] == [
        (right, reply(WRONG))
    ]
    assert "A teacher's edit of a step" in card.read_text()
    page.get_by_role("navigation").get_by_role("link", name="Failures").click()
    page.get_by_role("link", name="Training data").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download dpo, all").click()
    assert [json.loads(line) for line in download.value.path().read_text().splitlines()] == rows

    page.get_by_role("navigation").get_by_role("link", name="Failures").click()
    page.get_by_role("checkbox", name="Select").check()
    button(page, "Dismiss ticked").click()
    page.get_by_role("link", name="Dismissed (1)").click()
    page.get_by_role("link", name=QUESTION).click()
    button(page, "Restore").click()
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Withdraw the approval").click()
    expect(page.locator("#title")).to_contain_text("Needs correcting")


def test_a_change_made_during_the_first_live_update_is_shown(page, installation, provider):
    provider.script(reply(WRONG))
    installation.json("solve", QUESTION, "--expect", "42", "-H", 0, status=1)
    held = []
    page.route("**/failures/1/part/", lambda route: held.append((route, route.fetch())), times=1)
    page.goto(f"{installation.url}/failures/1/")
    while not held:
        page.wait_for_timeout(50)

    page.evaluate("addEventListener('refresh', () => (document.body.dataset.asked = ''), {capture: true})")
    button(page, "Dismiss").click()
    expect(page.get_by_text("Dismissed 1 failure")).to_be_visible()
    expect(page.locator("body[data-asked]")).to_be_attached()
    page.wait_for_timeout(500)  # The socket's news of it asks too.
    route, stale = held[0]
    route.fulfill(response=stale)
    expect(button(page, "Restore")).to_be_visible()
