"""What administrators are told about the local solving model, at the top of each page."""

from dataclasses import dataclass

from progressive.backends.defaults import LOCAL_MODEL
from progressive.backends.measured import MEASURED, MeasuredModel
from tutor.jobs.models import Job
from tutor.jobs.selectors import jobs_by_subject
from tutor.language_models import fitting, selectors
from tutor.language_models.actions import TEST_TASK
from tutor.language_models.models import LocalModel, Purpose


@dataclass(frozen=True)
class News:
    """`job` is getting the model ready. `own` holds the figures of the model that `better` would replace."""

    job: Job | None = None
    problem: str = ""
    can_retry: bool = False
    better: MeasuredModel | None = None
    own: MeasuredModel | None = None


def news_of(model: selectors.ModelInUse) -> News:
    if model.on_server:
        return News()
    if reason := model.obstacle:
        return News(problem=reason)
    if not model.report.name:
        choice_id = selectors.choice_for(Purpose.SOLVING).pk or 0
        if job := jobs_by_subject(TEST_TASK, [choice_id]).get(choice_id):
            return News(job=job)
        if model.report.passed is False:
            return News(problem=model.report.result, can_retry=True)
    is_news = model.name != LOCAL_MODEL and LocalModel.objects.exclude(recommended=LOCAL_MODEL).exists()
    if is_news and fitting.could_run(MEASURED[LOCAL_MODEL]):
        return News(better=MEASURED[LOCAL_MODEL], own=MEASURED.get(model.name))
    return News()
