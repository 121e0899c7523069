"""The verifier's process. It answers each request in turn, and ends when its parent's pipe closes."""

from pathlib import Path

from progressive.backends.local import machine, protocol


def main() -> None:
    incoming, outgoing = protocol.take_pipes()
    machine.yield_to_others()
    classifier = None
    folder: Path
    for folder, max_tokens, pairs in protocol.receive(incoming):
        try:
            from progressive.ranking.verifier.network import Classifier

            classifier = classifier or Classifier(folder, max_tokens)
            protocol.send(outgoing, classifier.log_probabilities(pairs))
        except Exception as error:
            protocol.send(outgoing, " ".join(str(error).split())[:200] or type(error).__name__)


if __name__ == "__main__":
    main()
