"""The local models whose size, speed and accuracy are known. The figures are in `measured.toml`."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class MeasuredModel:
    """`measured.toml` says what each figure is. None stands for one that has not been measured."""

    name: str
    download: float
    copy: float
    right: int
    of: int
    method: str
    memory: float | None = None
    seconds: float | None = None
    prepare_seconds: float | None = None

    @property
    def short_name(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def parameters(self) -> float:
        """Each takes two bytes of the download."""
        return self.download * 1e9 / 2

    @property
    def disk(self) -> float:
        return self.download + self.copy


_ROWS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["models"]
MEASURED = {row["name"]: MeasuredModel(**row) for row in _ROWS}
