"""How an adapter is trained."""

import math
from dataclasses import dataclass, replace
from typing import Self

MOST_RANK, MOST_EPOCHS, MOST_BATCH, MOST_RATE = 64, 100, 256, 0.01
USUAL_HELD_OUT, USUAL_SOLVED, MOST_QUESTIONS = 40, 20, 1000  # To test the adapter on.
_FEW_EXAMPLES, _MANY_EXAMPLES = 50, 120
_WARM_UP, _LAST_RATE = 0.1, 0.1


@dataclass(frozen=True)
class Recipe:
    """`batch` is the examples in one step. It and `epochs` may be 0, to suit the number of examples."""

    rank: int = 16
    rate: float = 5e-4
    epochs: int = 0
    batch: int = 0
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 < self.rate <= MOST_RATE:
            raise ValueError(f"The learning rate must be above 0, and at most {MOST_RATE}.")

    def suited_to(self, examples: int) -> Self:
        """A few examples need more steps to be learnt. With many, a larger batch shares more work."""
        return replace(
            self,
            epochs=self.epochs or (3 if examples < _FEW_EXAMPLES else 2),
            batch=min(examples, self.batch or (4 if examples < _MANY_EXAMPLES else 8)),
        )

    def rate_at(self, step: int, steps: int) -> float:
        """It rises over the first tenth of the steps, which count from 0, and then falls in a line."""
        rising = math.ceil(_WARM_UP * steps)
        if step < rising:
            return self.rate * (step + 1) / rising
        return self.rate * (1 - (1 - _LAST_RATE) * (step - rising) / (steps - rising))
