import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from django.utils import timezone

import tutor
from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from progressive.backends.base import Cancelled, Likelihood, Listener, Message, Request, Scorer
from progressive.backends.config import ModelConfig
from tests.provider import Chunks, Stall, chunk
from tests.school import browser_of
from tests.study import HINTS, KEY, Lesson, words_of
from tutor.accounts.models import User
from tutor.finetuning.models import Failure
from tutor.jobs.actions import claim, enqueue, report_worker
from tutor.jobs.models import Job
from tutor.language_models import backends
from tutor.usage.caps import cap_reached
from tutor.usage.meter import TO_THE_SCHOOL, CapReached, metered
from tutor.usage.models import TokenUse
from tutor.usage.queues import queues

RIGHT, BROKEN = "const answer = 6 * 7;", "const answer = six;"
HELP = "Think about how many eggs there were before any broke. What could you do first?"


@pytest.fixture
def cap(client):
    def cap(**fields):
        assert client.post("/settings/usage/", {"time_zone": "UTC", **fields}).status_code == 302

    return cap


@pytest.fixture
def maya(colleague, notebook, do_jobs, model):
    notebook.colleagues.add(colleague)
    lesson = Lesson(notebook.owner, notebook, do_jobs)
    lesson.allow(teacher=colleague, own_questions_allowed=True)
    return lesson.enrol("Maya Okafor", "maya").open(lesson.set_crates())


def used():
    fields = "teacher__username", "activity", "calls", "prompt_tokens", "reply_tokens"
    return set(TokenUse.objects.values_list(*fields))


def test_each_call_is_counted_for_whoever_asked(solve, press, model, question, maya):
    solve(BROKEN, RIGHT)
    model.script("Because.", HELP, "Hello", "```js\nconst answer = 17 * 3;\n```")
    press(f"/questions/{question.pk}/explain/")
    maya.ask("How do I start?")
    press("/settings/models/", 302, purpose="solving", test="", **{"solving-source": "server"})
    maya.post(
        f"/study/classes/{maya.user.memberships.get().classroom_id}/own/ask/", text="What is 17 times 3?"
    )
    maya.do_jobs()
    assert used() == {
        ("owner", "solving", 2, 22, 14),
        ("owner", "explaining", 1, 11, 7),
        ("colleague", "students", 2, 22, 14),
        (None, "testing", 1, 11, 7),
    }


@pytest.mark.parametrize(
    ("field", "who"), [("school", "The school has"), ("each_teacher", "your classes have")]
)
def test_run_pauses_at_the_cap_uses_no_round_and_goes_on(field, who, cap, solve, press, model):
    cap(**{field: 18})
    run = solve(BROKEN, RIGHT)
    assert (run.status, run.rounds.count(), len(model.requests)) == ("paused", 1, 1)
    assert f"{who} reached" in run.reason
    assert "daily cap of 18 tokens" in run.reason
    cap(**{field: 19})
    press(f"/runs/{run.pk}/resume/")
    run.refresh_from_db()
    assert (run.status, run.rounds.count(), Failure.objects.count()) == ("unjudged", 2, 1)


def test_solve_all_pauses_at_the_cap(cap, press, model, notebook):
    for number in range(6):
        add_question(notebook, Draft(f"What is {number} times 7?"))
    cap(school=0)
    press(f"/notebooks/{notebook.pk}/solve-all/")
    batch = notebook.batches.get()
    assert (batch.status, "daily cap" in batch.reason, model.requests) == ("paused", True, [])


def test_one_teachers_cap_leaves_the_others_alone(cap, solve, teacher, colleague):
    solve(RIGHT)
    cap(each_teacher=10)
    assert [bool(cap_reached(who)) for who in (teacher.pk, colleague.pk, None)] == [True, False, False]
    cap(each_teacher=10, **{f"teacher-{teacher.pk}": 100, f"teacher-{colleague.pk}": 0})
    assert [bool(cap_reached(who)) for who in (teacher.pk, colleague.pk)] == [False, True]


def test_new_day_starts_at_the_schools_midnight(cap, solve, teacher, monkeypatch):
    cap(school=10, time_zone="Asia/Tokyo")
    monkeypatch.setattr(timezone, "now", lambda: datetime(2020, 3, 2, 14, 59, tzinfo=UTC))
    backend = backends.prepare(ModelConfig.from_environment(), Listener())[0]
    TokenUse.objects.create(day="2020-03-02", prompt_tokens=10)
    with pytest.raises(CapReached, match=r"after midnight \(Asia/Tokyo\)"):
        backend.generate(Request(()), Listener())
    monkeypatch.setattr(timezone, "now", lambda: datetime(2020, 3, 2, 15, 0, tzinfo=UTC))
    assert cap_reached(teacher.pk) == ""


def test_at_the_cap_students_still_get_marking_and_hints(cap, maya, model):
    cap(each_teacher=0)
    assert "all it can for today" in maya.ask("How do I start?", 409).text
    maya.press("hints/1")
    assert HINTS[0] in maya.page
    assert "30 messages left" in maya.page
    maya.answer(KEY)
    assert (maya.work.solved, model.requests) == (True, [])


def test_reply_with_no_count_and_a_stopped_one_are_estimated(model, do_jobs):
    model.script(Chunks([chunk(content="x" * 40), chunk("stop"), "[DONE]"]), Stall("y" * 20))
    backend = backends.prepare(ModelConfig.from_environment(), Listener())[0]
    request = Request((Message("user", "z" * 400),))
    backend.generate(request, Listener())
    stopping = Listener(on_text=lambda text: text and stopping.cancel.set())
    with pytest.raises(Cancelled):
        backend.generate(request, stopping)
    assert (used(), TokenUse.objects.get().estimated_calls) == ({(None, "other", 2, 200, 15)}, 2)


def test_only_a_model_that_scores_is_offered_as_a_scorer(model, do_jobs):
    class Local:
        reply_tokens = 10

        def score(self, messages, texts, listener):
            return tuple(Likelihood(-1.0, len(text)) for text in texts)

    assert not isinstance(backends.prepare(ModelConfig.from_environment(), Listener())[0], Scorer)
    metered(Local(), "local", TO_THE_SCHOOL).score((), ["ab", "cde"], Listener())
    assert used() == {(None, "other", 1, 5, 0)}


def test_site_opens_no_model_without_the_meter():
    sources = {path: path.read_text(encoding="utf-8") for path in Path(tutor.__file__).parent.rglob("*.py")}
    opening = [path for path, text in sources.items() if re.search(r"open_backend\(|\wBackend\(", text)]
    assert opening
    assert [path.name for path in opening if "metered(" not in sources[path]] == []


def test_page_shows_use_against_the_caps(cap, solve, client, colleague):
    solve(BROKEN, RIGHT)
    cap(school=1_000_000, each_teacher=30)
    page = words_of(client.get("/settings/usage/").text)
    assert "36 today, of the school's cap of 1,000,000" in page
    assert "Owner At the cap 36 of 30 22 14 Colleague 0 of 30 0 0" in page
    assert "Solving 36 22 14" in page
    assert "test-model 36 22 14" in page


def test_bad_cap_is_refused_and_only_an_administrator_sets_one(client, colleague):
    assert "not saved" in client.post("/settings/usage/", {"school": "-1", "time_zone": "UTC"}).text
    assert (
        browser_of(colleague).post("/settings/usage/", {"school": 0, "time_zone": "UTC"}).status_code == 403
    )
    assert cap_reached(User.objects.first().pk) == ""


def test_jobs_are_told_apart_as_running_waiting_and_stuck(teacher, client):
    def states():
        return [(queue.running, queue.waiting, queue.stuck) for queue in queues(teacher)]

    long_ago = timezone.now() - timedelta(minutes=10)
    for number in (1, 2):
        enqueue("run", number, Job.Priority.BATCH)
    enqueue("run", 3)
    assert states() == [(0, 1, 0), (0, 2, 0), (0, 0, 0)]
    claim(subject_id=1)
    Job.objects.filter(lease=None).update(lease_ends=long_ago)
    assert states() == [(0, 0, 1), (1, 1, 0), (0, 0, 0)]
    Job.objects.update(lease_ends=long_ago)
    assert states() == [(0, 0, 1), (0, 0, 2), (0, 0, 0)]
    assert "Some jobs are stuck" in client.get("/settings/usage/figures/").text


def test_each_queue_has_its_own_workers_and_upkeep_counts_as_batch(teacher, client, settings):
    enqueue("run", 1)
    enqueue("run", 2, Job.Priority.UPKEEP)
    claim(subject_id=1)
    Job.objects.filter(lease=None).update(lease_ends=timezone.now() - timedelta(minutes=10))
    settings.REDIS_URL = "set, and never used"
    report_worker("one", ["chat"])
    assert [(queue.workers, queue.stuck) for queue in queues(teacher)] == [(1, 0), (0, 1), (0, 0)]
    assert client.get("/settings/usage/figures/").text.count("No worker") == 2
