from tests.tiny_models import chat, converted_models, make_model, tiny  # noqa: F401
