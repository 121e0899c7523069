import os
import shutil

import pytest

from tests.provider import Provider
from tests.server import Installation


@pytest.fixture(scope="session")
def missing():
    """Skip a test that lacks a program or a model, with the reason. In CI that is a failure."""

    def report(reason):
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)

    return report


@pytest.fixture(scope="session")
def require_program(missing):
    def find(*names):
        for name in names:
            if path := shutil.which(name):
                return path
        return missing(f"This test needs {names[0]}, which is not on the PATH.")

    return find


@pytest.fixture
def provider():
    with Provider() as provider:
        yield provider


@pytest.fixture
def installation(tmp_path, provider):
    installation = Installation(tmp_path, OPENAI_BASE_URL=provider.url, PROGTUTOR_MODEL="test-model")
    yield installation
    installation.stop()
