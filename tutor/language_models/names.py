_LONGEST = 500


def label(model: str, adapter: str) -> str:
    """A model's name with its adapter's. Scores are stored under it, so it is not translated."""
    return f"{model} + {adapter}"[-_LONGEST:] if adapter else model
