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
