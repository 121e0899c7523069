"""Finding and downloading models, from a hub played on loopback."""

import threading

import pytest

from progressive.backends.base import Listener, ModelUnavailable
from progressive.backends.defaults import LOCAL_MODEL
from progressive.backends.local.backend import LocalBackend
from progressive.backends.local.hub import needed_files
from tests.hub import WEIGHTS, playing_hub
from tests.server import wait_until


@pytest.fixture
def hub(tiny, tmp_path, monkeypatch):
    with playing_hub(tiny, tmp_path / "home") as hub:
        hub.files |= {"pytorch_model.bin": b"again", "model.py": b"raise SystemExit"}
        for name, value in hub.variables.items():
            monkeypatch.setenv(name, value)
        yield hub


def downloaded(hub):
    (weights,) = hub.cache.rglob(WEIGHTS)
    return weights.read_bytes()


def prepare(name, cache, listener=None):
    backend = LocalBackend(name, cache, device="cpu", fast=False)
    try:
        return backend.prepare(listener or Listener())
    finally:
        backend.close()


@pytest.mark.slow
def test_the_default_is_downloaded_and_then_works_offline(hub, tiny, tmp_path):
    progress = []
    info = prepare("", tmp_path, Listener(on_progress=progress.append))
    assert (info.name, info.notice) == (LOCAL_MODEL, "")
    assert hub.fetched == {path.name for path in tiny.iterdir()}
    assert any("Downloading" in step.message and 0 <= step.fraction <= 1 for step in progress)
    hub.shutdown()
    hub.server_close()
    assert prepare("", tmp_path) == info
    with pytest.raises(ModelUnavailable, match="Check the internet connection"):
        prepare("someone/other", tmp_path)


@pytest.mark.slow
def test_a_download_goes_on_after_a_kill_and_after_a_dropped_connection(hub, tmp_path):
    hub.faults, size = ["stall", "drop"], len(hub.files[WEIGHTS])
    backend = LocalBackend("", tmp_path, device="cpu", fast=False)

    def kill():
        wait_until(lambda: hub.kept > size // 4, 120)
        backend.close()

    threading.Thread(target=kill).start()
    with pytest.raises(ModelUnavailable, match="shut down"):
        backend.prepare(Listener())
    kept = hub.kept
    prepare("", tmp_path)
    assert hub.starts == [0, kept, kept + (size - kept) // 2]
    assert (downloaded(hub), hub.kept) == (hub.files[WEIGHTS], 0)


@pytest.mark.slow
def test_nothing_but_the_file_itself_is_ever_kept(hub, tmp_path):
    hub.faults = ["drop", "filter", "outage", "damage", "drop", "ignore the range"]
    half = len(hub.files[WEIGHTS]) // 2
    for problem, kept in [("web filter", half), ("could not send", half), ("arrived damaged", 0)]:
        with pytest.raises(ModelUnavailable, match=problem):
            prepare("", tmp_path)
        assert hub.kept == kept
    prepare("", tmp_path)
    assert downloaded(hub) == hub.files[WEIGHTS]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["someone/unknown", "llama3:8b"])
def test_an_unknown_name_is_explained(hub, tmp_path, name):
    hub.refusal = 401
    with pytest.raises(ModelUnavailable, match=f'no model "{name}"'):
        prepare(name, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("status", [403, 200])
def test_a_web_filter_is_not_taken_for_a_mistyped_name(hub, tmp_path, status):
    hub.refusal, hub.page = status, b"<html><p>This site is blocked</p></html>"
    with pytest.raises(ModelUnavailable, match="web filter"):
        prepare("someone/model", tmp_path)


def test_one_copy_of_the_weights_is_wanted_and_comes_last():
    shards = ["model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"]
    others = ["consolidated.safetensors", "pytorch_model.bin", "README.md"]
    listing = dict.fromkeys([*shards, *others, "model.safetensors.index.json", "config.json"], 1)
    assert list(needed_files(listing)) == ["config.json", "model.safetensors.index.json", *shards]
    assert needed_files({"config.json": 1, "model.gguf": 1}) == {}
