from django.urls import include, path

from tutor.classroom.views import assignments, classes, joining, marks, results, roster, students, transcripts

classroom = [
    path("", results.overview, name="class"),
    path("results.<slug:kind>", results.download_class, name="download-class"),
    path("settings/", classes.edit, name="edit-class"),
    path("archive/", classes.archive, name="archive-class"),
    path("restore/", classes.restore, name="restore-class"),
    path("code/", classes.show_code, name="show-code"),
    path("code/renew/", classes.renew_code, name="renew-code"),
    path("code/open/", classes.set_joining, name="set-joining"),
    path("students/", students.index, name="class-students"),
    path("students/slips/", students.slips, name="slips"),
    path("roster/", roster.preview, name="roster"),
    path("roster/add/", roster.confirm, name="import-roster"),
    path("waiting/", marks.waiting, name="class-inbox"),
    path("transcripts/", transcripts.index, name="transcripts"),
    path("own-questions/", transcripts.own_questions, name="class-own-questions"),
]
student = [
    path("", students.student, name="student"),
    path("slip/", students.slip, name="slip"),
    path("rename/", students.rename, name="rename-student"),
    path("reset/", students.reset_password, name="reset-student"),
    path("remove/", students.remove, name="remove-student"),
    path("restore/", students.restore, name="restore-student"),
    path("delete/", students.delete, name="delete-student"),
]
assignment = [
    path("", results.assignment, name="assignment"),
    path("results.<slug:kind>", results.download_assignment, name="download-results"),
    path("edit/", assignments.edit, name="edit-assignment"),
    path("open/", assignments.open_solutions, name="open-solutions"),
    path("close/", assignments.close_solutions, name="close-solutions"),
    path("delete/", assignments.delete, name="delete-assignment"),
    path("restore/", assignments.restore, name="restore-assignment"),
]
item = [
    path("", results.item, name="assigned-question"),
    path("key/", marks.correct_key, name="correct-assigned-key"),
    path("accept/", marks.accept_value, name="accept-value"),
    path("mark-again/", marks.mark_again, name="mark-again"),
]

urlpatterns = [
    path("study/", include("tutor.classroom.study_urls")),
    path("join/", joining.join, name="join-class"),
    path("joined/", joining.joined, name="joined"),
    path("join-requests/<int:join_request_id>/let-in/", joining.let_in, name="let-in"),
    path("join-requests/<int:join_request_id>/turn-away/", joining.turn_away, name="turn-away"),
    path("classes/", classes.index, name="classes"),
    path("classes/new/", classes.add, name="add-class"),
    path("classes/waiting/", marks.waiting_count, name="waiting-count"),
    path("classes/<int:class_id>/", include(classroom)),
    path("students/<int:membership_id>/", include(student)),
    path("assignments/new/", assignments.add, name="assign"),
    path("assignments/pick/", assignments.pick, name="pick-questions"),
    path("assignments/<int:assignment_id>/", include(assignment)),
    path("assigned/<int:item_id>/", include(item)),
    path("assigned/images/<int:question_id>/<slug:digest>/", results.image, name="assigned-image"),
    path("work/<int:work_id>/", transcripts.work, name="work"),
    path("attempts/<int:attempt_id>/mark/", marks.override, name="override-mark"),
    path("reports/<int:report_id>/resolve/", marks.resolve_report, name="resolve-report"),
]
