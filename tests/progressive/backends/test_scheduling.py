"""The model's queue of jobs, on a real engine in the test's own process."""

import queue

import pytest

from progressive.backends.base import Message, ModelInfo, ModelUnavailable, Request
from progressive.backends.local.loading import Model
from progressive.backends.local.protocol import Done, Score, Write
from progressive.backends.local.scheduling import Scheduler
from progressive.backends.local.torch_engine import TorchEngine

OPENING = Message("system", "You solve maths questions, a step at a time. " * 4)


def writing(question, tokens=12, *, can_wait=False):
    return Write(Request((OPENING, Message("user", question))), tokens, 1, can_wait)


@pytest.fixture
def do(tiny, chat):
    """Do the jobs. Each of `later` is called at a text, in turn. Gives all that is told."""

    def do(*first, later=()):
        orders, wanted, told, later = queue.SimpleQueue(), set(), [], list(later)

        def give(number, order):
            wanted.add(number)
            orders.put((number, order))

        def tell(number, update):
            told.append((number, update))
            if later and isinstance(update, str):
                later.pop(0)(give, wanted)

        def fail(numbers, error):
            wanted.difference_update(numbers)
            told.extend((number, error) for number in numbers)

        for number, order in enumerate(first):
            give(number, order)
        model = Model(ModelInfo("tiny", "torch"), chat, TorchEngine(tiny, "cpu"))
        scheduler = Scheduler(model, orders, wanted, tell)
        while wanted:
            scheduler.work(fail)
        return told

    return do


def results(told):
    return {number: update.result for number, update in told if isinstance(update, Done)}


def test_questions_are_written_side_by_side_and_each_ends_as_it_would_alone(do):
    jobs = [writing("What is 6 times 7?", 20), writing("Halve 9.", 8), writing("Why?", 14)]
    told = do(*jobs)
    assert list(results(told)) == [1, 2, 0]
    for number, job in enumerate(jobs):
        assert results(told)[number][0].text == results(do(job))[0][0].text


def test_a_batch_stands_still_while_a_person_is_answered_and_then_goes_on(do):
    batch = [writing("What is 6 times 7?", can_wait=True), writing("Halve 9.", can_wait=True)]
    told = do(*batch, later=[lambda give, wanted: give(7, writing("Why?", 30))])
    turns = [number for number, update in told if isinstance(update, str)]
    assert set(turns[turns.index(7) : len(turns) - turns[::-1].index(7)]) == {7}
    assert next(iter(results(told))) == 7
    assert results(told)[0][0].text == results(do(batch[0]))[0][0].text


def test_one_job_that_is_cancelled_or_too_long_leaves_the_others_be(do):
    jobs = [writing("Halve 9."), writing("Why?"), writing("9 " * 3000), Score((OPENING,), ("Yes",))]
    told = do(*jobs, later=[lambda give, wanted: wanted.discard(1)])
    assert list(results(told)) == [0, 3]
    assert [number for number, update in told if isinstance(update, ModelUnavailable)] == [2]
