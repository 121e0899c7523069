import csv
import io
from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from python_calamine import CalamineWorkbook

from tests.school import answer, enrol, work_on
from tutor.classroom.actions.assignments import Plan, assign
from tutor.classroom.models import Assignment, Work
from tutor.classroom.selectors import answers, grid


def test_grid_says_each_state_in_words(client, classroom, assignment, item, ana, ben):
    answer(ana, item, "1", "0.75")
    Assignment.objects.update(due=timezone.now())
    Work.objects.filter(pk=answer(ben, item, "1").work_id).update(hints_opened=2)
    copier = enrol(classroom, "Cy Lee")
    Work.objects.filter(pk=work_on(copier, item).pk).update(steps_opened=1)
    answer(copier, item, "3/4")
    work_on(enrol(classroom, "Åsa Berg"), item)
    page = client.get(f"/assignments/{assignment.pk}/")
    assert [(row.label, row.cells[0].description) for row in page.context["page"]] == [
        ("Ana Silva", "Right, 2 tries, 0 hints"),
        ("Åsa Berg", "Not started, 0 tries, 0 hints"),
        ("Ben Okoro", "Not right yet, 1 try, 2 hints"),
        ("Cy Lee", "Right after seeing the solution, 1 try, 0 hints, late"),
    ]
    assert page.context["columns"][0].total == grid.Total(right=1, helped=1)


def test_wrong_answers_group_by_value_and_count_students(client, classroom, item, ana, ben):
    answer(ana, item, "4/3", "1/2", "0.5", "3/4")
    answer(ben, item, "0.5")
    gone = enrol(classroom, "Cy Lee")
    answer(gone, item, "4/3", "7")
    client.post(f"/students/{gone.memberships.get().pk}/remove/")
    found = answers.wrong_answers([item])[item.pk]
    assert [(each.forms, each.students) for each in found] == [(["0.5", "1/2"], 2), (["4/3"], 1)]


def test_stuck_means_lately_still_there_and_after_several_efforts(classroom, item, ana, ben, verified):
    other = assign([classroom], Plan("More", [verified()]))[0].items.get()
    work = answer(ana, item, "1", "2").work
    answer(ben, item, "1", "2", "3", "3/4")
    assert grid.stuck(classroom) == []
    work.messages.create(text="Help")
    assert grid.stuck(classroom) == [work]
    Work.objects.update(last_activity=timezone.now() - timedelta(minutes=16))
    assert grid.stuck(classroom) == []
    answer(ana, item, "3")
    assert grid.stuck(classroom) == [work]
    answer(ana, other, "1")
    assert grid.stuck(classroom) == []


def test_transcript_shows_what_was_held_back_and_no_markup(client, classroom, item, ana, ben):
    work = answer(ana, item, "1").work
    held_back = [{"text": "It is 0.75. <script>", "reason": "It states the answer."}]
    work.messages.create(text="<b>Tell me</b>", reply="Try dividing.", status="shown", held_back=held_back)
    work_on(ben, item).messages.create(text="Hello")
    page = client.get(f"/work/{work.pk}/").text
    for expected in (
        "&lt;b&gt;Tell me",
        "Try dividing.",
        "It is 0.75. &lt;script&gt;",
        "It states the answer.",
    ):
        assert expected in page
    listed = client.get(f"/classes/{classroom.pk}/transcripts/?held-back").context["rows"]
    assert [label for label, _work in listed] == ["Ana Silva"]


def test_own_questions_are_read_by_the_teacher(client, classroom, ana):
    ana.own_questions.create(classroom=classroom, text="What is 12 squared?", status="answered", answer="144")
    page = client.get(f"/classes/{classroom.pk}/own-questions/").text
    assert "What is 12 squared?" in page
    assert ">144<" in page


def test_report_is_counted_on_every_page_until_dealt_with(client, press, classroom, item, ana):
    report = work_on(ana, item).reports.create(text="The key looks wrong")
    assert '<span class="count">1' in client.get("/settings/").text
    assert "The key looks wrong" in client.get(f"/classes/{classroom.pk}/waiting/").text
    press(f"/reports/{report.pk}/resolve/")
    assert 'class="count"' not in client.get("/settings/").text


def test_results_as_csv_and_xlsx(client, press, classroom, assignment, item, ana, ben):
    answer(ana, item, "1/2", "3/4")
    press(
        f"/attempts/{answer(enrol(classroom, '=Cy()'), item, '1').pk}/mark/",
        override="incorrect",
        comment="No",
    )
    data = client.get(f"/assignments/{assignment.pk}/results.csv").content.decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(data))) == [
        [
            *("Name", "Username", "Student ID", "Right", "Out of", "Right after seeing the solution"),
            *("Q1 mark", "Q1 tries", "Q1 hints", "Q1 right after solution"),
        ],
        ["'=Cy()", "cy", "", "0", "1", "0", "0", "1", "0", "0"],
        ["Ana Silva", "ana.silva", "", "1", "1", "0", "1", "2", "0", "0"],
        ["Ben Okoro", "ben.okoro", "", "0", "1", "0", "", "0", "0", "0"],
    ]
    book = CalamineWorkbook.from_filelike(
        io.BytesIO(client.get(f"/assignments/{assignment.pk}/results.xlsx").content)
    )
    assert [row[5:9] for row in book.get_sheet_by_name("Attempts").to_python()[1:]] == [
        ["1", "wrong", "teacher", "No"],
        ["1/2", "wrong", "ProgTutor", ""],
        ["3/4", "right", "ProgTutor", ""],
    ]
    assert "Ana Silva,ana.silva,,1,0\r\n" in client.get(f"/classes/{classroom.pk}/results.csv").text


def test_no_page_makes_more_queries_for_a_bigger_class(client, classroom, verified):
    def queries_with(size):
        (assignment,) = assign([classroom], Plan("Set", [verified() for _ in range(size)]))
        for student in [enrol(classroom, "Sam") for _ in range(size)]:
            for item in assignment.items.all():
                work = answer(student, item, "1").work
                work.reports.create(message=work.messages.create(text="Help"))
                work.attempts.create(version=work.attempts.get().version, text="2", verdict="undecided")
                Work.objects.filter(pk=work.pk).update(waiting=item.position > 1)
        paths = [f"/classes/{classroom.pk}/{page}" for page in ("", "students/", "waiting/", "transcripts/")]
        paths += [f"/assignments/{assignment.pk}/{page}" for page in ("", "edit/", "results.xlsx")]
        paths += ["/classes/", "/assignments/new/", f"/students/{student.memberships.get().pk}/"]
        counts = []
        for path in paths:
            with CaptureQueriesContext(connection) as captured:
                assert client.get(path).status_code == 200
            counts.append(len(captured))
        return counts

    verified("One to spare: 3 over 4?")
    assert queries_with(2) == queries_with(4)
