import os
import shutil

import pytest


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
