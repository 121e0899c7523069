"""A student's pages on a phone. The tests share one server, and each has a student of its own."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import PHONE, button
from tests.browser.study_class import running_school
from tests.provider import Provider, Refuse, Stream
from tests.server import PASSWORD, fence
from tests.study import CRATES, HINTS, KEY, words_of

pytestmark = pytest.mark.browser
STUDENTS = ("amara", "bruno", "chen", "dalia", "emeka")


@pytest.fixture(scope="module")
def model():
    with Provider() as provider:
        yield provider


@pytest.fixture(scope="module")
def school(tmp_path_factory, model):
    with running_school(tmp_path_factory.mktemp("school"), model, STUDENTS) as school:
        yield school


@pytest.fixture
def phone(device):
    return device(PHONE)


def sign_in(page, school, username):
    page.goto(school.url)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    button(page, "Sign in").tap()


def open_question(page, number):
    page.get_by_role("link", name=f"Question {number}:").tap()
    expect(page.locator("body[data-connected] h1")).to_contain_text(f"Question {number}")


def tap_keys(page, *names):
    for name in names:
        button(page.locator("#keypad"), name).tap()


def tap_once(page, name):
    """A tap that follows another at once is half of a double tap, which the page ignores."""
    page.wait_for_timeout(600)
    button(page, name).tap()


def check(page, answer):
    page.get_by_label("Your answer").fill(answer)
    tap_once(page, "Check")
    expect(page.locator(".attempt").last).to_contain_text(answer)


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]


def test_answer_is_typed_with_one_thumb(phone, school):
    sign_in(phone, school, "amara")
    open_question(phone, 2)
    field = phone.get_by_label("Your answer")
    field.tap()
    expect(field).to_have_attribute("inputmode", "none")
    assert all(key.bounding_box()["height"] >= 44 for key in phone.locator(".keys:visible button").all())
    tap_keys(phone, "Square root", "2", "Close bracket", "Fraction or divide", "Times")
    button(phone, "Check").tap()
    expect(phone.locator("#reading")).to_contain_text("That did not use up a try.")
    expect(phone.locator("#reading mark")).to_have_text("×")
    expect(field).to_have_value("√(2)/×")
    tap_keys(phone, "Delete", "2")
    expect(phone.locator("#reading mfrac msqrt")).to_be_visible()
    expect(phone.locator(".part")).to_be_in_viewport(ratio=1)
    assert fits_the_screen(phone)
    button(phone, "Check").dblclick()
    expect(phone.locator(".attempt")).to_have_text("√(2)/2 Well done! Correct.")
    expect(field).to_be_hidden()

    phone.get_by_role("link", name="Next question").tap()
    expect(phone.locator("body[data-connected] h1")).to_contain_text("Question 3")
    field.fill("Call them 2m + 1 and 2n + 1.\nTheir sum is 2(m + n + 1).")
    button(phone, "Hand in").tap()
    expect(phone.locator(".attempt")).to_contain_text("Your teacher will mark this one.")
    phone.get_by_role("link", name="Back to my work").tap()
    expect(phone.locator(".set-work")).to_contain_text("2 of 3 done")
    assert fits_the_screen(phone)


def test_hints_solution_and_checked_working_need_no_model(phone, school, model):
    model.script(Refuse(401))
    sign_in(phone, school, "bruno")
    open_question(phone, 1)
    button(phone, "Give me a hint").tap()
    expect(phone.locator(".hint")).to_contain_text(HINTS[0])
    button(phone, "Chat").tap()
    phone.get_by_label("Message", exact=True).fill("347 × 29 = 10063\n10063 - 186 = 9900")
    button(phone, "Send").tap()
    expect(phone.locator(".reply")).to_contain_text("could not answer just now")
    expect(phone.locator(".reply blockquote")).to_have_text("10063 - 186 = 9900")
    button(phone, "Question").tap()
    check(phone, "9900")
    check(phone, "9901")
    tap_once(phone, "Show me how")
    for number in range(1, 6):
        expect(phone.locator(f"#opened-{number}")).to_be_in_viewport()
        tap_once(phone, "Next step" if number < 5 else "Show the answer")
    expect(phone.locator("#conclusion")).to_contain_text(KEY)
    model.script("Every crate holds the same number, so we multiply.")
    button(phone, "Ask about step 4").tap()
    expect(phone.locator(".reply").last).to_contain_text("so we multiply")
    expect(phone.locator(".reply").last).to_be_in_viewport()


def test_nothing_closed_is_in_any_response_or_socket_frame(phone, school, model):
    received, frames = [], []

    def keep(route):
        response = route.fetch(max_redirects=0)
        received.append(f"{response.headers} {response.text()}")
        # Chromium lets a page open a local socket only if it fetched that page itself.
        route.continue_() if route.request.is_navigation_request() else route.fulfill(response=response)

    sign_in(phone, school, "chen")
    expect(phone.locator(".set-work")).to_be_visible()
    phone.route(f"{school.url}/study/**", keep)
    phone.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    phone.reload()
    open_question(phone, 1)
    check(phone, "9000")
    button(phone, "Give me a hint").tap()
    expect(phone.locator(".hint")).to_have_count(1)
    # Slow enough for a job's heartbeat to pass it on, if it were given the text.
    leak = Stream(f"The answer is {KEY}. {HINTS[2]} const secretCrates = 347;", delay=0.05)
    model.script(leak, leak)
    button(phone, "Chat").tap()
    button(phone, "How do I start?").tap()
    expect(phone.locator(".reply")).to_contain_text(HINTS[1])
    phone.reload()
    expect(phone.locator("body[data-connected] .hint")).to_have_count(2)
    phone.unroute_all(behavior="wait")

    assert frames
    everything = "\n".join([*received, *frames])
    everything += words_of(everything)
    assert HINTS[1] in everything
    for secret in (KEY, "9,877", "10063", "secretCrates", HINTS[2], "Eggs packed"):
        assert secret not in everything


def test_drafts_survive_a_reload_and_practice_starts_afresh(phone, school):
    sign_in(phone, school, "dalia")
    open_question(phone, 1)
    phone.get_by_label("Your answer").fill("3/4")
    button(phone, "Notes").tap()
    phone.get_by_label("Your notes on this question").fill("times first")
    expect(phone.locator("#note-status")).to_have_text("Saved")
    phone.reload()
    expect(phone.locator("#reading mfrac")).to_be_visible()
    expect(phone.locator("#note-text")).to_have_value("times first")
    phone.get_by_text("Report a mistake").tap()
    phone.get_by_label("What looks wrong?").fill("Too many eggs")
    button(phone, "Tell my teacher").tap()
    expect(phone.locator("#toasts")).to_contain_text("Your teacher will see that.")
    button(phone, "Another like this").tap()
    expect(phone.locator("h1")).to_contain_text("Just for practice")
    expect(phone.locator(".part")).not_to_contain_text(CRATES)
    expect(phone.get_by_label("Your answer")).to_have_value("")


def test_own_question_is_worked_out_and_labelled(phone, school, model):
    model.script(fence("// Cost of the pens\nconst answer = 14 * 35;"))
    sign_in(phone, school, "emeka")
    phone.get_by_role("link", name="Ask your own question").tap()
    phone.get_by_label("Your maths question").fill("What do 14 pens cost at 35 cents each?")
    button(phone, "Work it out").tap()
    expect(phone.locator("article")).to_contain_text("Not checked by a teacher.")
    expect(phone.locator("article .answer")).to_contain_text("490")
    assert fits_the_screen(phone)
