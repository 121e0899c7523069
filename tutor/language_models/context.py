from dataclasses import replace
from functools import cache

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from tutor.language_models.models import Purpose, Source
from tutor.language_models.news import news_of
from tutor.language_models.selectors import ModelInUse, choice_for, model_in_use


def models_in_use(request: HttpRequest) -> dict[str, object]:
    solving = cache(lambda: model_in_use(Purpose.SOLVING))

    def tutoring() -> ModelInUse:
        is_same = choice_for(Purpose.TUTORING).source == Source.SAME
        return replace(solving(), adapter="") if is_same else model_in_use(Purpose.TUTORING)

    return {
        "solving_model": SimpleLazyObject(solving),
        "model_news": SimpleLazyObject(lambda: news_of(solving())),
        "tutoring_model": SimpleLazyObject(tutoring),
    }
