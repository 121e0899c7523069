"""Finding and downloading models, from a hub played on loopback."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from progressive.backends.base import Listener, ModelUnavailable
from progressive.backends.defaults import FALLBACK_MODEL, LOCAL_MODEL
from progressive.backends.local.backend import LocalBackend
from progressive.backends.local.hub import needed_files

COMMIT = "a" * 40


class Hub(BaseHTTPRequestHandler):
    """Has the fallback model, and refuses all others."""

    def do_GET(self):
        path, files = urlsplit(self.path).path, self.server.files
        status, body = 200, b""
        if FALLBACK_MODEL not in path:
            status, body = self.server.refusal, self.server.page
        elif "/tree/" in path:
            rows = [{"type": "file", "path": name, "size": len(files[name]), "oid": "0"} for name in files]
            body = json.dumps(rows).encode()
        elif path.startswith("/api/"):
            body = json.dumps({"id": FALLBACK_MODEL, "sha": COMMIT}).encode()
        else:
            self.server.fetched.add(name := path.rpartition("/")[2])
            body = files[name]
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(tiny, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {path.name: path.read_bytes() for path in tiny.iterdir()}
        server.files |= {"pytorch_model.bin": b"again", "model.py": b"raise SystemExit"}
        server.fetched = set()
        server.refusal, server.page = 403, b""
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        for name in ("HF_HUB_OFFLINE", "HF_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def prepare(name, cache, listener=None):
    backend = LocalBackend(name, cache, device="cpu", fast=False)
    try:
        return backend.prepare(listener or Listener())
    finally:
        backend.close()


@pytest.mark.slow
def test_a_refused_default_falls_back_says_so_and_then_works_offline(hub, tiny, tmp_path):
    progress = []
    info = prepare("", tmp_path, Listener(on_progress=progress.append))
    assert info.name == FALLBACK_MODEL
    assert f"{LOCAL_MODEL} could not be downloaded" in info.notice
    assert hub.fetched == {path.name for path in tiny.iterdir()}
    assert any("Downloading" in step.message and 0 <= step.fraction <= 1 for step in progress)
    hub.shutdown()
    hub.server_close()
    assert prepare("", tmp_path) == info
    with pytest.raises(ModelUnavailable, match="Check the internet connection"):
        prepare("someone/other", tmp_path)


@pytest.mark.slow
def test_an_outage_of_the_hub_does_not_download_another_model(hub, tmp_path):
    hub.refusal = 503
    with pytest.raises(ModelUnavailable, match=f"could not send {LOCAL_MODEL}"):
        prepare("", tmp_path)
    assert hub.fetched == set()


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
