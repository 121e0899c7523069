"""Worker processes for V8, SymPy and formulas. Importing this loads none of them."""

from progressive.sandbox.errors import DeadlinePassed, MemoryPassed, SandboxError, WorkerDied
from progressive.sandbox.meter import unmetered
from progressive.sandbox.pool import Sandbox, shared_sandbox

__all__ = [
    "DeadlinePassed",
    "MemoryPassed",
    "Sandbox",
    "SandboxError",
    "WorkerDied",
    "shared_sandbox",
    "unmetered",
]
