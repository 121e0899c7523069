"""The models that a ranker may call on, and what those calls cost."""

import os
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from progressive.backends.base import Backend, Listener, ModelUnavailable, Reply, Request, Scorer
from progressive.backends.local.backend import LocalBackend
from progressive.backends.local.packages import require_local_model
from progressive.ranking.candidates import Candidate
from progressive.ranking.contest import Prompt
from progressive.ranking.verifier.client import open_verifier
from progressive.ranking.verifier.examples import Example
from progressive.reasoning import without_reasoning

_DESCRIPTION_TEMPERATURE = 1.0
_DESCRIPTION_TOKENS = 160


class RankingModels:
    """Serves one round. `spent` holds the tokens and time of each call; a scored token counts as read."""

    def __init__(self, backend: Backend | None, verifier: str, listener: Listener) -> None:
        self.notice = ""
        self.spent: list[Reply] = []
        self._backend = backend
        self._verifier = verifier
        # A description is not a program, so the person who is waiting does not see it.
        self._listener = listener.without_text()

    def likelihoods(self, prompt: Prompt, replies: Sequence[str]) -> list[float]:
        scorer = self._scorer()
        started = time.monotonic()
        distinct = list(dict.fromkeys(replies))
        scores = dict(zip(distinct, scorer.score(prompt, distinct, self._listener), strict=True))
        self._spend(sum(score.tokens for score in scores.values()), started)
        return [scores[reply].log_probability for reply in replies]

    def describe(self, prompt: Prompt) -> str:
        assert self._backend is not None
        request = Request(prompt, _DESCRIPTION_TOKENS, _DESCRIPTION_TEMPERATURE)
        self.spent.append(reply := self._backend.generate(request, self._listener))
        return without_reasoning(reply.text)

    def verify(self, question: str, candidates: Sequence[Candidate]) -> list[float]:
        if not self._verifier:
            raise ModelUnavailable("The lever ranker needs a verifier. Run progtutor train-verifier.")
        started = time.monotonic()
        examples = [Example(question, one.program, one.execution) for one in candidates]
        scores = open_verifier(Path(self._verifier)).score(examples)
        self._spend(0, started)
        return scores

    def _scorer(self) -> Scorer:
        if isinstance(self._backend, Scorer):
            return self._backend
        require_local_model("This ranker needs one to score the programs, so choose another ranker.")
        local = _local_scorer(os.environ.get("PROGTUTOR_SCORING_MODEL", ""))
        name = local.prepare(self._listener).name
        self.notice = f"The model server cannot score a text, so the local model {name} scored the programs."
        return local

    def _spend(self, tokens: int, started: float) -> None:
        self.spent.append(Reply("", prompt_tokens=tokens, reply_tokens=0, seconds=time.monotonic() - started))


@cache
def _local_scorer(name: str) -> LocalBackend:
    return LocalBackend(name)
