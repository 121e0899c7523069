from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from tutor.language_models.models import Purpose
from tutor.language_models.selectors import model_in_use


def solving_model(request: HttpRequest) -> dict[str, object]:
    return {"solving_model": SimpleLazyObject(lambda: model_in_use(Purpose.SOLVING))}
