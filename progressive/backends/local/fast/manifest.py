"""What a converted model's folder holds. The manifest is written last."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

VERSION = 1
GRAPH_FILE = "model.onnx"
WEIGHTS_FILE = "model.onnx.data"
_FILE = "manifest.json"


@dataclass(frozen=True)
class Manifest:
    """`source` identifies the full weights. A `windowed` model's attention looks back only so far."""

    source: str
    sizes: dict[str, int]
    context: int
    heads: int
    head_size: int
    windowed: bool
    cache_type: str = "float32"
    version: int = VERSION

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / _FILE).read_text(encoding="utf-8")))

    def write(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(asdict(self), indent=2), encoding="utf-8")

    @classmethod
    def vouches_for(cls, folder: Path, source: str) -> bool:
        try:
            manifest = cls.read(folder)
            return (manifest.version, manifest.source, manifest.sizes) == (
                VERSION,
                source,
                file_sizes(folder),
            )
        except (OSError, ValueError, TypeError):
            return False


def file_sizes(folder: Path) -> dict[str, int]:
    return {name: (folder / name).stat().st_size for name in (GRAPH_FILE, WEIGHTS_FILE)}
