"""Scores programs with a verifier, which runs in a process of its own so that the caller needs no torch."""

import atexit
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from progressive.backends.base import ModelUnavailable
from progressive.backends.local import protocol
from progressive.backends.local.packages import require_local_model
from progressive.ranking.verifier.examples import Example
from progressive.ranking.verifier.folder import BadVerifier, Manifest, read_manifest


class Verifier:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.manifest = manifest
        self._folder = folder
        self._lock = threading.RLock()
        self._child: subprocess.Popen[bytes] | None = None

    def score(self, examples: Sequence[Example]) -> list[float]:
        """The log probability that each is correct. Raises `ModelUnavailable`."""
        request = (self._folder, self.manifest.max_tokens, [example.texts for example in examples])
        with self._lock:
            if self._child is None or self._child.poll() is not None:
                self.close()
                require_local_model("The verifier is such a model, so choose another ranker.")
                self._child = protocol.spawn("progressive.ranking.verifier.worker")
            assert self._child.stdin
            assert self._child.stdout
            answer = None
            try:
                with suppress(OSError):
                    protocol.send(self._child.stdin, request)
                answer = next(protocol.receive(self._child.stdout), "its process stopped")
            finally:
                # After an interruption, the answer that is on its way would be taken for the next one.
                if not isinstance(answer, list):
                    self.close()
        if not isinstance(answer, list):
            raise ModelUnavailable(
                f"The verifier in {self._folder} failed ({answer}). Train it again, or choose another ranker."
            )
        return answer

    def close(self) -> None:
        with self._lock:
            child, self._child = self._child, None
            if child:
                with suppress(OSError), child:
                    child.kill()


_lock = threading.Lock()
_open: dict[Path, Verifier] = {}


def open_verifier(folder: Path) -> Verifier:
    """It stays loaded until the folder is trained again. Raises `ModelUnavailable`."""
    try:
        manifest = read_manifest(folder)
    except BadVerifier as error:
        raise ModelUnavailable(str(error)) from error
    with _lock:
        if folder in _open and _open[folder].manifest != manifest:
            _open.pop(folder).close()
        return _open.setdefault(folder, Verifier(folder, manifest))


@atexit.register
def close_verifiers() -> None:
    with _lock:
        while _open:
            _open.popitem()[1].close()
