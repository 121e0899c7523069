"""The models that answer when none is named."""

from progressive.backends.addresses import is_openai

OPENAI_MODEL = "gpt-6-luna"
LOCAL_MODEL = "HuggingFaceTB/SmolLM3-3B"


def server_model(base_url: str) -> str:
    """Empty where the server has to be asked."""
    return OPENAI_MODEL if is_openai(base_url) else ""
