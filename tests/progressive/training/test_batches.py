import random

import pytest

from progressive.training.batches import schedule
from progressive.training.recipe import Recipe
from progressive.training.tokenising import Tokenised

EXAMPLES = [Tokenised((1,) * length, 1) for length in random.Random(0).sample(range(2, 500), 101)]
RECIPE = Recipe(epochs=2, batch=4)


@pytest.mark.parametrize("by_length", [False, True])
def test_each_pass_has_every_example_once_in_a_new_order(by_length):
    steps = schedule(EXAMPLES, RECIPE, by_length=by_length)
    first, second = ([one for batch in half for one in batch] for half in (steps[:26], steps[26:]))
    assert sorted(first) == sorted(second) == sorted(EXAMPLES)
    assert first != second
    assert steps == schedule(EXAMPLES, RECIPE, by_length=by_length)


def test_batches_by_length_need_little_padding():
    def padding(by_length):
        batches = [
            [len(one.tokens) for one in batch] for batch in schedule(EXAMPLES, RECIPE, by_length=by_length)
        ]
        return sum(max(batch) - length for batch in batches for length in batch)

    assert padding(True) < padding(False) / 4


@pytest.mark.parametrize("steps", [1, 2, 24, 1000])
def test_every_step_learns_and_one_has_the_full_rate(steps):
    rates = [RECIPE.rate_at(step, steps) for step in range(steps)]
    assert min(rates) > 0
    assert max(rates) == pytest.approx(RECIPE.rate)


@pytest.mark.parametrize("rate", [0, -1, 0.5, float("nan")])
def test_a_senseless_rate_is_refused(rate):
    with pytest.raises(ValueError, match="learning rate"):
        Recipe(rate=rate)
