class SandboxError(Exception):
    """A worker gave no result."""


class DeadlinePassed(SandboxError):
    """The work took too long, and its worker was replaced."""


class MemoryPassed(SandboxError):
    """The work took too much memory, and its worker was replaced."""


class WorkerDied(SandboxError):
    """The worker ended in the middle of the work, and so did a fresh one."""
