"""Trains a verifier. Importing this loads torch."""

import random
import tempfile
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean

import torch
from transformers import get_linear_schedule_with_warmup

from progressive.backends.base import Progress
from progressive.ranking.verifier.examples import Example
from progressive.ranking.verifier.folder import (
    MANIFEST,
    BadVerifier,
    Manifest,
    check_destination,
    write_manifest,
)
from progressive.ranking.verifier.network import Classifier
from progressive.ranking.verifier.recipe import Recipe, by_question, check_labels, subsample


def train(
    examples: Sequence[Example], out: Path, recipe: Recipe, report: Callable[[Progress], None]
) -> Manifest:
    """A verifier that is already in `out` stays until the new one is whole. Raises `BadVerifier`."""
    groups = by_question(examples)
    check_labels(examples)
    check_destination(out)
    with _writing(out):
        # Before the training, so that a folder which cannot be written wastes no time.
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    report(Progress(f"Loading {recipe.encoder}"))
    classifier = _load(recipe)
    losses = _fit(classifier, groups, recipe, report)
    programs = sum(map(len, groups))
    manifest = Manifest(
        uuid.uuid4().hex, recipe.encoder, classifier.max_tokens, len(groups), programs, losses
    )
    with _writing(out), tempfile.TemporaryDirectory(dir=out) as scratch:
        _save(classifier, manifest, Path(scratch), out)
    return manifest


@contextmanager
def _writing(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadVerifier(f"Cannot write {out}: {error.strerror or error}. Give another folder.") from error


def _load(recipe: Recipe) -> Classifier:
    torch.manual_seed(recipe.seed)
    try:
        classifier = Classifier(recipe.encoder, recipe.max_tokens, most_layers=recipe.layers)
        # Some models load and yet cannot read a padded batch, such as one that writes text.
        with torch.no_grad():
            classifier.logits([("a", "b"), ("a b", "c d")])
    except (OSError, ValueError, RuntimeError) as error:
        raise BadVerifier(
            f"The encoder {recipe.encoder} could not be loaded. Check its name and the internet connection, "
            "or give the folder of an encoder such as MiniLM or DistilBERT."
        ) from error
    return classifier


def _fit(
    classifier: Classifier, groups: list[list[Example]], recipe: Recipe, report: Callable[[Progress], None]
) -> tuple[float, ...]:
    model, chance = classifier.model.train(), random.Random(recipe.seed)
    # The vocabulary is most of the weights, and a few hundred questions can only overfit it.
    model.get_input_embeddings().requires_grad_(False)
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    starts = range(0, len(groups), recipe.questions_a_step)
    steps = recipe.epochs * len(starts)
    optimiser = torch.optim.AdamW(weights, lr=recipe.learning_rate)
    schedule = get_linear_schedule_with_warmup(optimiser, steps // 10, steps)  # type: ignore[no-untyped-call]
    epochs = []
    for epoch in range(recipe.epochs):
        order, losses = chance.sample(groups, len(groups)), []
        for start in starts:
            report(Progress(f"Epoch {epoch + 1} of {recipe.epochs}", schedule.last_epoch / steps))
            batch = order[start : start + recipe.questions_a_step]
            # One question at a time: its programs are of much the same length, so little is padding.
            for group in batch:
                loss = _question_loss(classifier, subsample(group, recipe.programs, chance))
                torch.autograd.backward(loss / len(batch))
                losses.append(loss.item())
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        epochs.append(fmean(losses))
    return tuple(epochs)


def _question_loss(classifier: Classifier, examples: Sequence[Example]) -> torch.Tensor:
    """A mean, so that a question with many programs weighs no more than one with few."""
    logits = classifier.logits([example.texts for example in examples])
    labels = torch.tensor([float(bool(example.correct)) for example in examples], device=logits.device)
    return torch.nn.functional.binary_cross_entropy_with_logits(logits, labels)


def _save(classifier: Classifier, manifest: Manifest, scratch: Path, out: Path) -> None:
    classifier.model.save_pretrained(scratch)
    classifier.tokenizer.save_pretrained(scratch)
    write_manifest(scratch, manifest)
    # The manifest goes last: a running app loads the verifier again when that changes.
    for path in sorted(scratch.iterdir(), key=lambda path: path.name == MANIFEST):
        path.replace(out / path.name)
