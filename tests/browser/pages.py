"""Things that people do on the way to what a test is about."""

from contextlib import closing, contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.server import PASSWORD

PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextmanager
def chromium(require_program):
    """While it is open, Django refuses to touch the database."""
    program = require_program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=program, args=_QUIET)) as browser,
    ):
        yield browser


def listen_for_errors(context, *, console=False):
    """A list that fills with script errors and blocked content, and with `console` any error or warning."""
    errors = []

    def on_message(message):
        if "Content Security Policy" in message.text or (console and message.type in {"error", "warning"}):
            errors.append(f"{message.text} at {message.location['url']}")

    context.on("weberror", lambda error: errors.append(str(error.error)))
    context.on("console", on_message)
    return errors


def button(where, name):
    return where.get_by_role("button", name=name, exact=True)


def fill_in_account(page, link, username):
    page.goto(link)
    page.get_by_label("Your name").fill(username.title())
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    button(page, "Create my account").click()


def create_account(page, link, username):
    fill_in_account(page, link, username)
    expect(page.locator("body[data-connected] .questions")).to_be_visible()


def open_question(page, words):
    page.locator(".questions").get_by_role("link", name=words).click()
    expect(page.locator("body[data-connected] #asked")).to_contain_text(words)


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    expect(page.locator("body[data-connected]")).to_be_visible()


def check(student, answer):
    student.get_by_label("Your answer").fill(answer)
    button(student, "Check").click()
    expect(student.locator(".attempt").last).to_contain_text(answer)


def make_class(teacher):
    follow(teacher, "Classes")
    follow(teacher, "New class")
    teacher.get_by_label("Name").fill("8B")
    teacher.get_by_label("Level").fill("Year 8")
    button(teacher, "Make the class").click()


def admit_by_slip(teacher, student):
    follow(teacher, "Add from a list")
    roster = {"name": "8B.csv", "mimeType": "text/csv", "buffer": b"Surname;First name\nOkoro;Benedict\n"}
    teacher.get_by_label("A CSV or Excel file").set_input_files(roster)
    button(teacher, "Preview").click()
    button(teacher, "Add 1 student").click()
    expect(teacher.locator(".slips dd")).to_have_count(3)
    address, username, password = teacher.locator(".slips dd").all_inner_texts()
    student.goto(address)
    student.get_by_label("Username").fill(username)
    student.get_by_label("Password").fill(password)
    button(student, "Sign in").click()
    expect(student.get_by_text("Nothing to do yet")).to_be_visible()
