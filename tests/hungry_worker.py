"""The training's process, with a trainer that lacks the memory for more examples at once than its model says.

The model's name is that number and a way to fail, such as "2 killed".
"""

import os
import signal
import sys
from types import SimpleNamespace

from progressive.training import worker
from progressive.training.reports import Trained


def train_here(order, tell):
    most, fault = order.model.split()
    at_once = order.at_once or order.recipe.batch
    if at_once <= int(most):
        return Trained(order.model, "CPU", order.recipe, 1, 0, (1.0,), 1.0, 1, 1, 1, at_once)
    if fault == "killed":
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    if fault == "crashed":
        signal.raise_signal(signal.SIGFPE)
    raise {"refused": RuntimeError("CUDA out of memory."), "broken": KeyError("q_proj")}[fault]


if __name__ == "__main__":
    sys.modules["progressive.training.trainer"] = SimpleNamespace(train_here=train_here)
    worker.main()
