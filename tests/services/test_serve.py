"""The real server process: its start, its end, and an installation from a wheel."""

import re
import site
import subprocess
import sys
import venv
from pathlib import Path
from urllib.request import urlopen

import psutil
import pytest

from tests.server import Installation, fence, wait_until

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def test_first_start_listens_on_loopback_and_keeps_its_secret_key(installation):
    installation.start()
    sockets = psutil.Process(installation.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
    key = (installation.folder / "data" / "secret-key").read_text()
    installation.stop()
    assert installation.process.returncode == 0
    installation.start()
    assert (installation.folder / "data" / "secret-key").read_text() == key


def test_second_start_on_the_same_port_explains_and_leaves_the_link_working(installation):
    installation.start()
    second = installation.run("serve", "--no-browser", "--port", installation.port)
    assert (second.returncode, "may be running already" in second.stderr) == (1, True)
    assert urlopen(installation.setup_link).status == 200


def test_killed_server_leaves_no_process_behind(installation):
    installation.start()
    children = wait_until(psutil.Process(installation.process.pid).children)
    installation.kill()

    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    assert wait_until(lambda: not any(map(alive, children)))


@pytest.mark.skipif(sys.platform == "win32", reason="The paths here are those of a POSIX environment.")
def test_wheel_serves_its_pages_and_solves_outside_the_checkout(tmp_path, provider):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    environment = tmp_path / "environment"
    venv.create(environment)
    install = [sys.executable, "-m", "pip", "--python", environment, "install", "--no-deps", "--no-index"]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True, capture_output=True)
    # The dependencies are borrowed by path, which leaves out the .pth file that points at the checkout.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(site.getsitepackages()[0])

    command = [str(environment / "bin" / "progtutor")]
    installed = Installation(tmp_path, command, OPENAI_BASE_URL=provider.url, PYTHONPATH="")
    provider.script(fence('const answer = solve("2*x = 84");'))
    assert installed.json("solve", "Solve 2x = 84.", "--expect", "42")[0]["status"] == "solved"
    try:
        page = urlopen(installed.start().setup_link).read().decode()
        assets = re.findall(r'"(/static/[^"#]+)', page)
        assert len(assets) > 5
        for path in [*assets, "/static/fonts/STIXTwoMath-Regular.ttf"]:
            assert urlopen(installed.url + path).status == 200
    finally:
        installed.stop()
