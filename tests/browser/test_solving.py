import re

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.pages import button, open_question
from tests.provider import Stall, Stream
from tests.server import fence

pytestmark = pytest.mark.browser

TRAIN = "A train covers"
GIVENS = "// Distance\nconst distance = 342;\n// Time\nconst time = 2.25;\n"
BROKEN = fence(GIVENS + "const answer = distance / hours;")
WRONG = fence(GIVENS + "// Speed\nconst answer = distance * time;")
RIGHT = fence(GIVENS + "// Speed\nconst answer = distance / time;")


def shown(page):
    return [page.locator(part).inner_text() for part in ("#feed", "#question-list")]


def test_teacher_solves_rejects_accepts_explains_and_keeps_notes(page, provider):
    provider.script(BROKEN, WRONG, RIGHT, "We divide: \\(v = d/t\\).", "Because it is a rate.")
    open_question(page, TRAIN)
    button(page, "Solve").click()
    expect(page.locator(".round").first).to_contain_text("Line 5")
    expect(page.locator(".answer")).to_contain_text("769.5")
    expect(page.locator(".run footer")).to_contain_text("Rounds left: 1 after an error, 2 after a rejection")

    page.get_by_label("What is wrong?").fill("Divide, do not multiply.")
    page.keyboard.press("Enter")
    expect(page.locator(".answer").last).to_contain_text("152")
    assert "Divide, do not multiply." in provider.requests[-1]["messages"][-1]["content"]
    button(page, "Approve").dblclick()
    expect(page.locator(".questions .selected")).to_contain_text("Score 0.14")
    expect(page.locator(".toast.bad")).to_have_count(0)

    button(page.locator(".round").last, "Explain step 3").click()
    expect(page.locator(".reply math")).to_be_visible()
    page.get_by_label("Message").fill("Why divide?")
    page.keyboard.press("Enter")
    expect(button(page, "Explanation to notes")).to_have_count(2)
    expect(page.get_by_label("Message")).to_have_value("")
    button(page, "Answer to notes").last.click()
    expect(page.locator("#note-preview")).to_contain_text("Answer: 152")

    followed = shown(page)
    page.reload()
    assert shown(page) == followed
    page.get_by_role("link", name="Failures", exact=True).click()
    expect(page.locator("#lines li")).to_contain_text([re.compile("2 failures.*Corrected", re.DOTALL)])


def test_typed_question_waits_for_execute_and_can_be_edited_by_hand(page, provider):
    provider.script(fence("const answer = 6 + 7;"))
    with page.expect_response("**/wait/"):
        page.get_by_role("switch", name="Wait for Execute").check()
    page.get_by_label("Message").fill("What is $6 \\times 7$?")
    button(page, "Solve").click()
    expect(page.locator(".round > div > .code")).to_have_text("const answer = 6 + 7;")
    expect(page.locator(".answer")).to_have_count(0)
    button(page, "Execute").click()
    expect(page.locator(".answer")).to_contain_text("13")

    page.get_by_text("Edit by hand").click()
    page.get_by_role("textbox", name="Program").fill("const answer = 6 * 7;")
    button(page, "Run my version").click()
    expect(page.locator(".run").last).to_contain_text("Not scored")
    expect(page.locator(".answer").last).to_contain_text("42")


def test_program_streams_and_stops(page, provider):
    provider.script(Stall("```js\nconst distance = 342;"), RIGHT)
    open_question(page, TRAIN)
    button(page, "Solve").click()
    expect(page.locator(".streaming")).to_contain_text("const distance = 342;")
    page.reload()
    expect(page.locator(".streaming")).to_contain_text("const distance = 342;")
    button(page, "Stop").click()
    assert provider.hung_up.wait(30)
    button(page, "Continue").click()
    expect(page.locator(".answer")).to_contain_text("152")


def test_run_goes_on_after_the_server_is_killed(page, provider, installation):
    provider.script(BROKEN, Stall("```js\n// Second try"), RIGHT)
    open_question(page, TRAIN)
    button(page, "Solve").click()
    expect(page.locator(".streaming")).to_contain_text("Second try")
    installation.kill()
    expect(page.locator("#offline")).to_be_visible()
    assert installation.start().setup_link is None
    expect(page.locator(".answer")).to_contain_text("152")
    expect(page.locator(".round")).to_have_count(2)
    expect(page.locator("#offline")).to_be_hidden()


def test_run_goes_on_after_the_tab_is_closed(page, provider):
    provider.script(Stream(BROKEN, delay=0.05), RIGHT)
    open_question(page, TRAIN)
    with page.expect_response("**/solve/"):
        button(page, "Solve").click()
    url, later = page.url, page.context.new_page()
    page.close()
    later.goto(url)
    expect(later.locator(".answer")).to_contain_text("152")


def test_update_takes_away_neither_focus_nor_a_draft(page, provider):
    provider.script(WRONG, "It is about speed.")
    open_question(page, TRAIN)
    button(page, "Solve").click()
    page.locator("summary", has_text="Program").click()
    reason = page.get_by_label("What is wrong?")
    reason.fill("Half a thou")
    button(page, "Explain").dispatch_event("click")
    expect(page.get_by_text("It is about speed.")).to_be_visible()
    expect(button(page, "Explanation to notes")).to_be_visible()
    expect(reason).to_be_focused()
    expect(page.locator(".numbered")).to_be_visible()
    page.keyboard.type("ght")
    page.reload()
    expect(reason).to_have_value("Half a thought")


def test_overlong_message_stays_on_the_page(page):
    page.get_by_label("Message").fill("x" * 10_001)
    button(page, "Solve").click()
    expect(page.locator(".toast")).to_contain_text("limit is 10,000")
    expect(page.get_by_label("Message")).to_have_value("x" * 10_001)


def handshake(page, installation, origin, headers):
    address = f"ws://127.0.0.1:{installation.port}{page.locator('#live').get_attribute('ws-connect')}"
    try:
        with connect(address, origin=origin, additional_headers=headers, proxy=None) as socket:
            return socket.response.status_code
    except InvalidStatus as refusal:
        return refusal.response.status_code


def test_socket_refuses_a_stranger_and_another_sites_page(page, installation):
    cookie = {"Cookie": "; ".join(f"{each['name']}={each['value']}" for each in page.context.cookies())}
    assert handshake(page, installation, origin=installation.url, headers=cookie) == 101
    assert handshake(page, installation, origin="http://127.0.0.1:1", headers=cookie) == 403
    assert handshake(page, installation, origin=installation.url, headers={}) == 403
