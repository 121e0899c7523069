import pytest
from playwright.sync_api import expect

from tests.browser.pages import button, follow, open_question
from tests.server import fence

pytestmark = pytest.mark.browser

BILL = "Three friends share a bill of $37.50. How much does each pay?"
SHARE = (
    "const bill = 37.5;\n// Three friends\nconst friends = 3;\n// Each pays\nconst answer = bill / friends;"
)
PENS = "There are 14 boxes of 12 pens. How many pens are there?"
ADDED = (
    "// Boxes\nconst boxes = 14;\n// In each box\nconst each = 12;\n// Add them\nconst answer = boxes + each;"
)


def approve_new(page, provider, text, program, key=""):
    provider.script(fence(program))
    page.goto(page.url.split("/questions/")[0].split("/notebooks/")[0] + "/notebooks/1/add/")
    page.get_by_label("Question", exact=True).fill(text)
    page.get_by_label("Key (optional)").fill(key)
    button(page, "Save").click()
    button(page, "Solve").click()
    button(page, "Approve").click()
    expect(button(page, "Undo the approval")).to_be_visible()


def test_a_changed_given_is_not_published_with_the_old_answer(page, provider, audit):
    approve_new(page, provider, BILL, SHARE, "$12.50")
    question = page.url
    page.goto(f"{question}edit/")
    page.get_by_label("Question", exact=True).fill(BILL.replace("Three", "Five"))
    expect(page.get_by_label("The key is still right")).not_to_be_checked()
    audit(page, "key-in-doubt")
    button(page, "Save").click()
    expect(page.locator("#old-key")).to_contain_text("$12.50")
    expect(button(page, "Approve, and change the key to $7.50")).to_be_visible()
    audit(page, "old-key")

    follow(page, "Solve and review")
    expect(page.locator("#changed ins")).to_have_text("Five")
    audit(page, "new-numbers")
    button(page, "Tick all that agree").click()
    button(page, "Approve ticked").click()
    expect(page.locator(".toast.bad")).to_contain_text("Tick the questions")
    page.locator("#approve").click()
    button(page, "Publish all approved").click()
    expect(page.locator("#stage-use")).to_contain_text("1 of 21 published")
    page.goto(f"{question}solution/")
    expect(page.locator("#preview")).to_contain_text("$7.50")


def test_a_key_can_be_kept_while_the_question_is_edited(page, provider):
    approve_new(page, provider, BILL, SHARE, "$12.50")
    page.goto(f"{page.url}edit/")
    page.get_by_label("Question", exact=True).fill(BILL.replace("pay", "owe"))
    with page.expect_response(lambda response: "key_holds" in (response.request.post_data or "")):
        page.get_by_label("The key is still right").check()
    button(page, "Save").click()
    expect(page.locator("#asked .key")).to_have_text("Key: $12.50")


def test_a_corrected_answer_returns_to_the_queue_and_publish_all_says_what_it_left(page, provider, audit):
    approve_new(page, provider, "What do 17 cups cost at 3p each?", "// Cost\nconst answer = 19 * 3;")
    approve_new(page, provider, PENS, ADDED)
    provider.script("const answer = boxes * each;\n```")
    button(page, "Edit the step “Add them”").click()
    page.keyboard.type("Multiply them\n")
    expect(page.locator(".answer").last).to_contain_text("168")

    follow(page, "Solve and review")
    button(page, "Publish all approved").click()
    expect(page.locator("#left li")).to_contain_text(["The question gives 17"])
    expect(page.locator("#held")).to_contain_text("26")
    expect(page.locator("#stage-use")).to_contain_text("0 of 22 published")
    audit(page, "left-drafts")
    button(page, "Undo").click()
    expect(page.locator("#entries > li")).to_have_count(2)


def test_a_new_question_typed_beside_an_open_one_gets_a_run(page, provider, audit):
    provider.script(fence("const answer = 80 * 15 / 100;"))
    open_question(page, "A train covers")
    page.get_by_label("Message").fill("What is 15% of 80?")
    page.keyboard.press("Enter")
    expect(button(page, "Yes, solve it")).to_be_focused()
    audit(page, "new-or-follow-up")
    button(page, "Yes, solve it").press("Enter")
    expect(page.locator("#asked")).to_contain_text("What is 15% of 80?")
    expect(page.locator(".answer-value")).to_have_text("12")
