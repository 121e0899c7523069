"""An installation on a computer for which the local model's packages have no wheels."""

import os
import re

import httpx2
import pytest

from tests.server import PASSWORD, Installation, fence, wait_until
from tests.study import words_of

pytestmark = pytest.mark.slow

ABSENT = (
    "torch onnx onnx_ir onnxruntime onnxruntime_genai peft transformers accelerate tokenizers safetensors "
    "numpy regex formualizer psycopg_binary"
)
CANNOT = "This computer cannot run a model itself"


@pytest.fixture
def bare(tmp_path):
    (site := tmp_path / "site").mkdir()
    (site / "sitecustomize.py").write_text(f"import sys\nsys.modules.update(dict.fromkeys({ABSENT.split()}))")
    path = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))
    installation = Installation(tmp_path, PYTHONPATH=path)
    yield installation
    installation.stop()


def test_commands_say_why_and_work_with_a_server(bare, provider):
    for command in (["doctor"], ["solve", "What is 6 times 7?"], ["train-verifier"], ["train"]):
        done = bare.run(*command)
        said = " ".join((done.stdout + done.stderr).split())
        assert (done.returncode > 0, CANNOT in said, "Traceback" in said) == (True, True, False), said

    bare.environment["OPENAI_BASE_URL"] = provider.url
    provider.default = fence('const answer = solve("2*x = 84");')
    assert bare.json("solve", "Solve 2x = 84.", "--expect", "42")[0]["status"] == "solved"
    report = bare.json("doctor")[0]
    assert report["ok"]
    assert CANNOT in report["checks"][-1]["detail"]


def test_pages_say_why_and_take_a_server(bare, provider):
    link = bare.start().setup_link
    with httpx2.Client(base_url=bare.url, follow_redirects=True, trust_env=False) as site:

        def post(path, **fields):
            hidden = re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', site.get(path).text)
            return site.post(path, data=dict(hidden) | fields)

        first = post(link, name="Ada", username="ada", password1=PASSWORD, password2=PASSWORD)
        assert CANNOT in first.text
        assert "Use this computer" not in first.text
        for path in ("/", "/settings/models/", "/training/"):
            assert CANNOT in site.get(path).text.partition("</header>")[2]
        provider.script("Hello!")
        post(first.url.path, **{"solving-base_url": provider.url, "solving-name": "big-model"})
        wait_until(lambda: "The test passed" in words_of(site.get(first.url).text))
        assert CANNOT not in site.get("/").text
    assert "Traceback" not in bare.log.read_text()
