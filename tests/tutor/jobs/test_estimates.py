import pytest

from tutor.jobs.estimates import time_left


@pytest.mark.parametrize(
    ("seconds", "words"),
    [
        (None, "working out the time left"),
        (20, "under a minute left"),
        (70, "about 1 minute left"),
        (90 * 60, "about 90 minutes left"),
        (5 * 3600, "about 5 hours left"),
    ],
)
def test_time_left_is_in_the_unit_that_suits_it(seconds, words):
    assert time_left(seconds) == words
