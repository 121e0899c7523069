from dataclasses import dataclass
from pathlib import Path

from benchmarks.school.provider import StandIn
from tests.services.servers import PostgreSQL, Redis


@dataclass(frozen=True)
class Options:
    """`servers` is None for the default deployment."""

    folder: Path
    provider: StandIn
    servers: tuple[PostgreSQL, Redis] | None
    size: int | None
    seconds: float
    questions: int
    processes: int
