from enum import StrEnum


class Queue(StrEnum):
    """Each has threads of its own, so that no amount of one kind of work holds up another."""

    CHAT = "chat"
    BATCH = "batch"
    TRAINING = "training"


# In each worker. Chat and batch work mostly wait on a model, so there are more threads than cores.
THREADS = {Queue.CHAT: 8, Queue.BATCH: 6, Queue.TRAINING: 1}
