import pytest
from playwright.sync_api import expect

from tests.browser.audit import Audit
from tests.browser.pages import chromium, create_account, listen_for_errors

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(require_program):
    with chromium(require_program) as browser:
        yield browser


@pytest.fixture
def device(browser):
    """A page in a browser of its own. Script errors fail the test."""
    opened = []

    def device(options, *, console=False):
        context = browser.new_context(**options)
        opened.append((context, listen_for_errors(context, console=console)))
        return context.new_page()

    yield device
    for context, _errors in opened:
        context.close()
    assert [error for _context, errors in opened for error in errors] == []


@pytest.fixture
def page(installation, device):
    """The administrator of a new installation, in the workspace. Server errors fail the test."""
    installation.start()
    page = device({"viewport": {"width": 1440, "height": 900}})
    create_account(page, installation.setup_link, "admin")
    yield page
    assert "Traceback" not in installation.log.read_text()


@pytest.fixture
def audit(request):
    audit = Audit(request.config.getoption("--screenshots"))
    yield audit
    assert not audit.faults, "\n".join(audit.faults)
