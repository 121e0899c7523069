import re

import psutil
import pytest
from playwright.sync_api import expect

from progressive.training.process import WORKER
from tests.browser.pages import button
from tests.server import Installation, fence, wait_until
from tests.tiny_models import make_model  # noqa: F401

pytestmark = [pytest.mark.browser, pytest.mark.model, pytest.mark.timeout(1200)]
SLOW_MS = 400_000


@pytest.fixture
def installation(tmp_path, provider, make_model):  # noqa: F811
    """It has one corrected failure, and a local model that is tiny but cannot finish before the test does."""
    provider.script(fence("const answer = 12 + 7;"), fence("const answer = 12 * 7;"))
    with_server = Installation(tmp_path, OPENAI_BASE_URL=provider.url, PROGTUTOR_MODEL="test-model")
    with_server.json("solve", "A crate holds 12 pears. How many are in 7 crates?", "--expect", 84)
    tiny = make_model("llama", max_position_embeddings=4096, num_hidden_layers=12)
    installation = Installation(tmp_path, PROGTUTOR_MODEL=str(tiny), PROGTUTOR_LEASE_SECONDS="5")
    yield installation
    installation.stop()


def trainer_of(installation):
    children = psutil.Process(installation.process.pid).children()
    (trainer,) = [child for child in children if WORKER in child.cmdline()]
    return trainer


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_training_shows_its_course_outlives_a_kill_and_can_be_cancelled(page, installation):
    page.get_by_role("link", name="Failures").click()
    page.get_by_role("link", name="Train the model").click()
    page.get_by_text("Advanced").click()
    page.get_by_label("Passes over the examples").fill("100")
    page.get_by_label("Examples in one step").fill("1")
    button(page, "Start training").click()
    expect(page.locator("#curve circle").first).to_be_visible(timeout=SLOW_MS)
    expect(page.locator("#progress")).to_contain_text(re.compile(r"minutes? left"))

    trainer = trainer_of(installation)
    installation.kill()
    wait_until(lambda: has_ended(trainer))
    expect(page.locator("#offline")).to_be_visible()
    installation.start()
    expect(page.locator("#progress")).to_contain_text("Starting the training", timeout=SLOW_MS)
    expect(page.locator("#progress")).to_contain_text("of 200 steps", timeout=SLOW_MS)

    trainer = trainer_of(installation)
    button(page, "Cancel").click()
    expect(button(page, "Continue")).to_be_visible()
    wait_until(lambda: has_ended(trainer))
