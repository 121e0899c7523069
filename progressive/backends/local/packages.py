"""Whether the packages that run a model here are installed. Some computers have no wheels for them."""

import platform
import sys
from importlib.util import find_spec

from progressive.backends.base import ModelUnavailable

_PACKAGES = ("torch", "transformers", "numpy", "peft")  # Without ONNX Runtime, a model only runs slower.
NEWEST_PYTHON = (3, 14)
_OLDEST_MACOS = 14


def why_no_local_model() -> str:
    """Empty where a local model can run. Nothing is imported."""
    missing = [name for name in _PACKAGES if find_spec(name) is None]
    if not missing:
        return ""
    return "This computer cannot run a model itself: " + (
        _why_no_wheel()
        or f"the package {missing[0]} is not installed. Installing ProgTutor again should bring it."
    )


def require_local_model(instead: str) -> None:
    """`instead` is a sentence that says what follows from that, or what to do."""
    if reason := why_no_local_model():
        raise ModelUnavailable(f"{reason} {instead}")


def _why_no_wheel() -> str:
    system, processor = platform.system(), platform.machine()
    lacking = "the software for that (PyTorch) is not made for"
    if system == "Darwin" and processor != "arm64":
        return f"{lacking} Intel Macs. On a Mac with Apple silicon, install ProgTutor with a Python for that."
    if system == "Darwin" and int(platform.mac_ver()[0].partition(".")[0]) < _OLDEST_MACOS:
        return f"{lacking} macOS before {_OLDEST_MACOS}. After updating macOS, install ProgTutor again."
    if system == "Windows" and processor != "AMD64":
        return f"{lacking} Windows on ARM."
    if system != "Darwin" and processor not in ("x86_64", "AMD64", "aarch64"):
        return f"{lacking} its processor ({processor})."
    if sys.version_info[:2] > NEWEST_PYTHON:
        running, newest = ("{}.{}".format(*version) for version in (sys.version_info, NEWEST_PYTHON))
        return f"{lacking} Python {running} yet. Installed with Python {newest}, ProgTutor can run one."
    return ""
