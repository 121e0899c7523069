import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.pages import button

pytestmark = pytest.mark.browser


def approve_a_question():
    """Runs in a process of its own, on the server's data folder."""
    from tutor.cli.site import open_site

    open_site()
    from notebooks_app.actions.questions import add_question
    from notebooks_app.drafts import Draft
    from tests.authoring import approved
    from tutor.accounts.models import User

    teacher = User.objects.get()
    text = "Mia buys 6 shirts at $12.50 each and a hat for $7. She gets 20% off. How much does she pay?"
    question = add_question(teacher.notebooks.get(), Draft(text, "$65.60"))
    program = """// Number of shirts
const shirts = 6;
// Price of a shirt
const shirtPrice = 12.50;
// Cost before the discount
const cost = shirts * shirtPrice + 7;
// The discount of 20%
const discount = cost * 20 / 100;
// What she pays
const answer = cost - discount;"""
    approved(teacher, question, program)
    print(question.pk)


def test_a_draft_is_reworded_checked_published_and_varied(page, installation, request):
    command = [sys.executable, "-c", f"from {__name__} import approve_a_question as go; go()"]
    done = subprocess.run(
        command,
        env=installation.environment,
        cwd=request.config.rootpath,
        capture_output=True,
        text=True,
        check=True,
    )
    page.goto(f"{installation.url}/questions/{done.stdout.strip()}/solution/")
    preview, hints = page.locator("#preview"), page.locator('[data-section="hints"]')
    expect(preview).to_contain_text("She pays $65.60")

    button(page, "Add a hint").click()
    page.keyboard.type("A tenth is 82 ÷ 10 = 8.4. Start from")
    button(hints, "Insert a value").last.click()
    page.get_by_role("button", name="The value of step 3").click()
    expect(preview).to_contain_text("Start from 82step 3")
    expect(hints).to_contain_text("This calculation is false. It comes to 8.2.")
    button(page, "Publish").click(force=True)
    expect(page.get_by_label("Hint 6", exact=True)).to_be_focused()

    # What is typed with the server out of reach is still there after a reload.
    page.route("**/save/", lambda route: route.abort())
    page.get_by_label("Hint 6", exact=True).fill("Find a tenth first.")
    button(hints, "Move up").last.click()
    button(hints, "Remove").first.click()
    button(hints, "Put back what was removed").click()
    expect(page.locator("#saving")).to_contain_text("cannot be reached")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.get_by_label("Hint 5", exact=True)).to_have_value("Find a tenth first.")
    page.unroute("**/save/")
    expect(preview).to_contain_text("Find a tenth first.")

    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_label("Step 1", exact=True).fill("The shirts that Mia buys")
    expect(page.get_by_label("Step 1", exact=True)).to_have_value("The shirts that Mia buys")
    other.close()

    button(page, "Publish").click()
    expect(page.locator("#standing")).to_contain_text("Published: version 1")
    page.get_by_label("Final sentence").fill("Mia pays $[answer] in all.")
    page.get_by_role("link", name="History").click()
    expect(page.locator(".differences ins").first).to_have_text("Mia")

    page.get_by_role("link", name="New numbers").click()
    page.get_by_label("6 from", exact=True).fill("40")
    page.get_by_label("6 to", exact=True).fill("40")
    expect(page.locator(".sample").first).to_contain_text("Mia buys 40 shirts")
    page.get_by_label("Give this question with new numbers").check()
    button(page, "Save").click()
    expect(page.locator("#ranges .pill")).to_have_text("On")
