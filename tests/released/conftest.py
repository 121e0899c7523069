from tests.tutor.conftest import colleague, do_jobs, teacher  # noqa: F401
