import pytest

from progressive.sandbox import shared_sandbox


@pytest.fixture(scope="session")
def execute():
    return shared_sandbox().execute


@pytest.fixture(scope="session")
def answer_of(execute):
    """A program's answer as text, after a ~ if it is approximate."""

    def run(program):
        execution = execute(program)
        assert execution.error is None, str(execution.error)
        return ("" if execution.answer.exact else "~") + execution.answer.text

    return run
