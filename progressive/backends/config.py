"""Which model to use, and the back end that serves it."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from progressive.backends.base import Backend
from progressive.backends.defaults import LOCAL_MODEL, server_model


@dataclass(frozen=True)
class ModelConfig:
    """An address or a key selects a server; with neither, a local model runs. No name means the default.

    `adapter` is the folder of a LoRA adapter for a local model.
    """

    name: str = ""
    base_url: str = ""
    api_key: str = field(default="", repr=False)
    adapter: str = ""

    @property
    def uses_server(self) -> bool:
        return bool(self.base_url or self.api_key)

    @property
    def expected_name(self) -> str:
        """The name to show until `prepare` tells the real one. Empty where a server has to be asked."""
        return self.name or (server_model(self.base_url) if self.uses_server else LOCAL_MODEL)

    @classmethod
    def from_environment(cls) -> Self:
        return cls(
            name=os.environ.get("PROGTUTOR_MODEL", "").strip(),
            base_url=os.environ.get("OPENAI_BASE_URL", "").strip(),
            api_key=os.environ.get("OPENAI_API_KEY", "").strip(),
        )


def open_backend(config: ModelConfig, cache_dir: Path | None = None) -> Backend:
    """Nothing is contacted or loaded until the first call. `cache_dir` holds converted local models."""
    # Imported here because the SDK takes a second to load, and most commands need one back end or none.
    if config.uses_server:
        from progressive.backends.server.backend import ServerBackend

        return ServerBackend(config.name, config.base_url, config.api_key)

    from progressive.backends.local.backend import LocalBackend

    return LocalBackend(config.name, cache_dir, adapter=config.adapter)
