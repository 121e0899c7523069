"""From the first account to a model that is ready, with a hub on loopback that holds a tiny one."""

import sqlite3
from contextlib import closing

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.pages import button, fill_in_account, follow
from tests.hub import WEIGHTS, playing_hub
from tests.server import Installation, wait_until
from tests.tiny_models import make_model, tiny  # noqa: F401

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]


@pytest.fixture
def hub(tmp_path, tiny):  # noqa: F811
    with playing_hub(tiny, tmp_path / "home") as hub:
        yield hub


@pytest.fixture
def installation(tmp_path, hub):
    installation = Installation(tmp_path, XDG_CACHE_HOME=str(tmp_path / "cache"), **hub.variables)
    yield installation
    installation.stop()


@pytest.fixture
def page(installation, device):
    page = device({"viewport": {"width": 1440, "height": 900}})
    fill_in_account(page, installation.start().setup_link, "admin")
    expect(page.get_by_role("heading", name="Where should the AI model run?")).to_be_visible()
    yield page
    assert "Traceback" not in installation.log.read_text()


def model_processes(installation):
    children = [child.as_dict(["cmdline"]) for child in psutil.Process(installation.process.pid).children()]
    return [child for child in children if "backends" in " ".join(child["cmdline"] or [])]


def test_download_starts_at_once_shows_progress_and_outlives_a_restart(page, installation, hub, audit):
    audit(page, "welcome")
    hub.faults = ["stall", "outage"]
    button(page, "Use this computer").click()
    strip = page.locator(".model-strip")
    expect(page.locator(".questions")).to_be_visible()
    expect(strip).to_contain_text("Downloading HuggingFaceTB/SmolLM3-3B", timeout=120_000)
    wait_until(lambda: hub.kept > len(hub.files[WEIGHTS]) // 4)
    audit(page, "welcome-downloading")
    page.goto(f"{installation.url}/import/")
    expect(strip.locator("progress")).to_be_visible()

    installation.stop()
    kept = hub.kept
    installation.start()
    page.goto(installation.url)
    expect(strip).to_contain_text("The model is not ready", timeout=120_000)
    audit(page, "welcome-failed")
    button(page, "Try again").click()
    expect(strip).to_contain_text("Getting the model ready")
    expect(strip).to_have_count(0, timeout=300_000)
    assert hub.starts == [0, kept, kept]
    page.goto(f"{installation.url}/settings/models/")
    expect(page.locator("#solving")).to_contain_text("The test passed")
    audit(page, "welcome-settings")


def test_choosing_a_server_instead_ends_the_download(page, installation, hub, provider, audit):
    hub.faults = ["stall"]
    button(page, "Use this computer").click()
    wait_until(lambda: hub.kept, 120)
    assert model_processes(installation)
    page.go_back()
    provider.script("Hello!")
    page.get_by_label("Server address").fill(provider.url)
    page.get_by_label("Model name").fill("big-model")
    button(page, "Use this server").click()
    expect(page.locator("#server")).to_contain_text("The test passed")
    audit(page, "welcome-server")
    wait_until(lambda: not model_processes(installation))
    follow(page, "Open the workspace")
    expect(page.locator(".questions")).to_be_visible()


def test_page_can_be_skipped_and_an_earlier_model_can_be_kept(page, installation, hub, audit):
    follow(page, "Skip for now")
    expect(page.locator(".questions")).to_be_visible()
    expect(page.locator(".model-strip")).to_have_count(0)
    with closing(sqlite3.connect(installation.folder / "data/progtutor.sqlite3")) as database, database:
        database.execute("INSERT INTO language_models_localmodel VALUES (1, 'earlier/model', '')")
    page.reload()
    expect(page.locator("body[data-connected] .model-strip")).to_contain_text("now recommends")
    audit(page, "welcome-better")
    button(page, "Keep my model").click()
    expect(page.locator(".model-strip")).to_have_count(0)
    assert not hub.fetched
