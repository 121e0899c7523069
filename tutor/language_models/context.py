from functools import cache

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from tutor.language_models.models import Purpose
from tutor.language_models.news import news_of
from tutor.language_models.selectors import model_in_use


def models_in_use(request: HttpRequest) -> dict[str, object]:
    solving = cache(lambda: model_in_use(Purpose.SOLVING))
    return {
        "solving_model": SimpleLazyObject(solving),
        "model_news": SimpleLazyObject(lambda: news_of(solving())),
        "tutoring_model": SimpleLazyObject(lambda: model_in_use(Purpose.TUTORING)),
    }
