"""What each kind of computer installs, and what `./run` says when that fails."""

import platform
import runpy
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from progressive.backends.local.packages import NEWEST_PYTHON, why_no_local_model

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NEEDED = [Requirement(line) for line in PROJECT["dependencies"]]
LOCAL = {"numpy", "onnx", "onnx-ir", "onnxruntime", "onnxruntime-genai", "peft", "torch", "transformers"}
SYSTEMS = {"linux": "Linux", "darwin": "Darwin", "win32": "Windows"}
MACOS = {"20.6.0": "11.7", "21.6.0": "12.7", "22.6.0": "13.6"}


def left_out(system, processor, release, python):
    here = {
        "sys_platform": system,
        "platform_machine": processor,
        "platform_release": release,
        "python_version": python,
    }
    return {each.name for each in NEEDED if each.marker and not each.marker.evaluate(here)}


@pytest.mark.parametrize("python", ["3.11", "{}.{}".format(*NEWEST_PYTHON)])
@pytest.mark.parametrize(
    "computer",
    [
        ("linux", "x86_64", "5.15.0-1022.22.1-azure"),
        ("linux", "aarch64", "6.6.20+rpt-rpi-2712"),
        ("win32", "AMD64", "2022Server"),
        ("darwin", "arm64", "23.0.0"),
        ("darwin", "arm64", "25.2.0"),
    ],
)
def test_a_computer_that_has_the_wheels_gets_everything(computer, python):
    assert left_out(*computer, python) == set()


@pytest.mark.parametrize(
    ("system", "processor", "release", "python", "reason"),
    [
        ("darwin", "x86_64", "24.1.0", "3.12", "Intel Macs"),
        *(("darwin", "arm64", release, "3.12", "macOS before 14") for release in MACOS),
        ("win32", "ARM64", "11", "3.13", "Windows on ARM"),
        ("linux", "riscv64", "6.8.0", "3.12", "riscv64"),
        ("linux", "x86_64", "6.8.0-45-generic", "3.15", "Python 3.15"),
        ("darwin", "arm64", "25.0.0", "3.15", "Python 3.15"),
    ],
)
def test_any_other_gets_no_local_model_and_is_told_why(
    monkeypatch, system, processor, release, python, reason
):
    also = {"formualizer", "psycopg"} if processor == "ARM64" else set()
    assert left_out(system, processor, release, python) == LOCAL | also
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "torch", None)
        patch.setattr(platform, "system", lambda: SYSTEMS[system])
        patch.setattr(platform, "machine", lambda: processor)
        patch.setattr(platform, "mac_ver", lambda: (MACOS.get(release, "15.1"), (), ""))
        patch.setattr(sys, "version_info", (*map(int, python.split(".")), 0))
        said = why_no_local_model()
    assert reason in said


def test_the_full_extra_is_all_that_a_marker_can_leave_out():
    marked = {str(each).partition(";")[0] for each in NEEDED if each.marker}
    assert {str(Requirement(line)) for line in PROJECT["optional-dependencies"]["full"]} == marked


@pytest.mark.parametrize(
    ("complaints", "cause"),
    [
        ("ERROR: No matching distribution found for mini-racer<0.15,>=0.14.1", "not available for Python"),
        ("ERROR: Failed building wheel for lxml", "not available for Python"),
        (
            "WARNING: Retrying (Retry(total=0)) after connection broken by 'NewConnectionError(...)'\n"
            "ERROR: No matching distribution found for hatchling>=1.27",
            "Check the connection",
        ),
        ("ERROR: Could not install packages due to an OSError: [Errno 28] No space left", "disk is full"),
        ("ERROR: Could not install packages due to an OSError: [Errno 13] Permission denied", "lines above"),
    ],
)
def test_run_blames_the_connection_only_when_it_failed(complaints, cause):
    said = runpy.run_path(str(ROOT / "run"))["cause"](complaints)
    assert cause in said
    assert ("connection" in said) == ("Retrying" in complaints)
