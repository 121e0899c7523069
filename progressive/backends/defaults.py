"""The models that answer when none is named."""

from progressive.backends.addresses import is_openai

OPENAI_MODEL = "gpt-6-luna"

LOCAL_MODEL = "Qwen/Qwen2.5-1.5B-Instruct"
GPU_MODEL, GPU_MODEL_PARAMETERS = "Qwen/Qwen3-4B-Instruct-2507", 4.0e9
FALLBACK_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


def server_model(base_url: str) -> str:
    """Empty where the server has to be asked."""
    return OPENAI_MODEL if is_openai(base_url) else ""
