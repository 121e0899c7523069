from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from tutor.language_models.models import Purpose
from tutor.language_models.selectors import model_in_use


def models_in_use(request: HttpRequest) -> dict[str, object]:
    return {
        "solving_model": SimpleLazyObject(lambda: model_in_use(Purpose.SOLVING)),
        "tutoring_model": SimpleLazyObject(lambda: model_in_use(Purpose.TUTORING)),
    }
