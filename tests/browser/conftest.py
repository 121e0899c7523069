import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.pages import create_account

expect.set_options(timeout=30_000)
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


# Not for the whole session: while Playwright's event loop is open, Django refuses to touch the database.
@pytest.fixture(scope="module")
def browser(require_program):
    chromium = require_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_QUIET)
        yield browser
        browser.close()


@pytest.fixture
def page(browser, installation):
    """The administrator of a new installation, in the workspace. Script and server errors fail the test."""
    installation.start()
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    errors = []
    context.on("weberror", lambda error: errors.append(str(error.error)))
    context.on("console", lambda m: "Content Security Policy" in m.text and errors.append(m.text))
    page = context.new_page()
    create_account(page, installation.setup_link, "admin")
    yield page
    context.close()
    assert errors == []
    assert "Traceback" not in installation.log.read_text()


@pytest.fixture
def device(browser):
    contexts, errors = [], []

    def device(options):
        contexts.append(context := browser.new_context(**options))
        context.on("weberror", lambda error: errors.append(str(error.error)))
        context.on("console", lambda m: "Content Security Policy" in m.text and errors.append(m.text))
        return context.new_page()

    yield device
    for context in contexts:
        context.close()
    assert errors == []
