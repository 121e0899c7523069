"""Named ways of solving. `docs/benchmarks.md` has the figures behind Quick and Thorough."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from progressive.loop import FeedbackMode, Rules
from progressive.ranking.rankers import RANKERS
from progressive.ranking.verifier.folder import BadVerifier, read_manifest

USUAL_SAMPLES = 5


@dataclass(frozen=True)
class Setup:
    """With `direct`, the model answers in words and writes no program. That is only for comparing."""

    name: str
    feedback: FeedbackMode = FeedbackMode.EXECUTION
    samples: int = 1
    ranker: str = "first"
    direct: bool = False

    def applied_to(self, rules: Rules) -> Rules:
        return replace(rules, feedback=self.feedback, samples=self.samples, ranker=self.ranker)

    def adjusted(
        self, feedback: str | None = None, samples: int | None = None, ranker: str | None = None
    ) -> "Setup":
        """Several samples imply a vote, and a ranker implies several samples. Raises `ValueError`."""
        if samples is None:
            samples = USUAL_SAMPLES if self.samples == 1 and ranker not in (None, "first") else self.samples
        if ranker is None:
            ranker = "vote" if samples > 1 and self.ranker == "first" else self.ranker
        if feedback is not None and feedback not in set(FeedbackMode):
            raise ValueError(
                f'There is no feedback mode "{feedback}". Choose from {", ".join(FeedbackMode)}.'
            )
        changed = replace(
            self, feedback=FeedbackMode(feedback or self.feedback), samples=samples, ranker=ranker
        )
        return self if changed == self else replace(changed, name=name_of(changed.applied_to(Rules())))


QUICK = Setup("quick")
THOROUGH = Setup("thorough", samples=USUAL_SAMPLES, ranker="weighted")
DIRECT = Setup("direct", direct=True)

SETUPS = {
    setup.name: setup
    for setup in (
        DIRECT,
        QUICK,
        THOROUGH,
        *(Setup(mode.value, feedback=mode) for mode in FeedbackMode),
        *(Setup(name, samples=USUAL_SAMPLES, ranker=name) for name in RANKERS),
    )
}


def with_verifier(rules: Rules, folder: str | PathLike[str]) -> Rules:
    """Rules that name the folder, if their ranker needs one. Raises `BadVerifier`, a `ValueError`."""
    if not RANKERS[rules.ranker].needs_verifier:
        return rules
    if not folder:
        raise BadVerifier(
            f"The {rules.ranker} ranker needs a verifier. Make one with progtutor train-verifier."
        )
    path = Path(folder).expanduser().resolve()
    read_manifest(path)
    return replace(rules, verifier=str(path))


def name_of(rules: Rules) -> str:
    """`quick`, `thorough`, or else a description such as `trace, vote of 8`."""
    for setup in (QUICK, THOROUGH):
        if setup.applied_to(rules) == rules:
            return setup.name
    ranked = f", {rules.ranker} of {rules.samples}" if rules.samples > 1 else ""
    return f"{rules.feedback}{ranked}"
