import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.pages import button, open_question
from tests.server import Installation

pytestmark = [pytest.mark.browser, pytest.mark.model, pytest.mark.timeout(900)]

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SLOW_MS = 600_000


@pytest.fixture
def installation(tmp_path):
    installation = Installation(tmp_path, PROGTUTOR_MODEL=MODEL)
    yield installation
    installation.stop()


def test_real_model_writes_a_round_even_if_its_process_is_killed(page, installation, missing):
    open_question(page, "A school orders")
    button(page, "Solve").click()
    expect(page.locator(".streaming, .pill.paused").first).to_be_visible(timeout=SLOW_MS)
    if page.locator(".pill.paused").count():
        missing(f"This test needs {MODEL}. {page.locator('.run .callout').inner_text()}")

    children = psutil.Process(installation.process.pid).children()
    (model_process,) = [child for child in children if "backends" in " ".join(child.cmdline())]
    model_process.kill()

    expect(page.locator(".run .pill:is(.waiting, .failed)")).to_be_visible(timeout=SLOW_MS)
    expect(page.locator(".run header")).to_contain_text(MODEL)
    expect(page.locator(".numbered").first).to_contain_text("const")
