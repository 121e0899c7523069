"""The models that answer when none is named."""

OPENAI_URL = "https://api.openai.com/v1"
OPENAI_MODEL = "gpt-4.1-mini"

LOCAL_MODEL = "Qwen/Qwen2.5-1.5B-Instruct"
GPU_MODEL, GPU_MODEL_PARAMETERS = "Qwen/Qwen3-4B-Instruct-2507", 4.0e9
FALLBACK_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


def server_model(base_url: str) -> str:
    """Empty where the server has to be asked."""
    return OPENAI_MODEL if (base_url.strip() or OPENAI_URL).startswith(OPENAI_URL) else ""
