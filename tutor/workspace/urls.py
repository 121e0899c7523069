from django.urls import include, path

from tutor.workspace.views import explanations, notebooks, notes, panels, questions, queue, reviews, runs

notebook = [
    path("", panels.notebook_page, name="notebook"),
    path("list/", panels.question_list, name="question-list"),
    path("edit/", notebooks.edit, name="edit-notebook"),
    path("delete/", notebooks.delete, name="delete-notebook"),
    path("restore/", notebooks.restore, name="restore-notebook"),
    path("add/", questions.add, name="add-question"),
    path("solve/", runs.solve_new, name="solve-new"),
    path("review/", queue.page, name="review"),
    path("review/live/", queue.live_part, name="review-part"),
    path("solve-all/", queue.solve_all, name="solve-all"),
    path("approve/", reviews.approve_selection, name="approve-selection"),
    path("publish/", reviews.publish_all, name="publish-all"),
]
question = [
    path("", panels.question_page, name="question"),
    path("chat/", panels.chat_feed, name="chat"),
    path("edit/", questions.edit, name="edit-question"),
    path("images/<slug:digest>/", questions.image, name="question-image"),
    path("add-part/", questions.add_part, name="add-part"),
    path("move/", questions.move, name="move-question"),
    path("delete/", questions.delete, name="delete-question"),
    path("restore/", questions.restore, name="restore-question"),
    path("keep-key/", reviews.keep_key, name="keep-key"),
    path("note/", notes.save, name="save-note"),
    path("solve/", runs.solve, name="solve"),
    path("run-formula/", runs.run_formula, name="run-formula"),
    path("explain/", explanations.explain_question, name="explain-question"),
    path("explain-formula/", explanations.explain_formula, name="explain-formula"),
    path("ask/", explanations.ask, name="ask"),
]
batch = [
    path("pause/", queue.pause, name="pause-batch"),
    path("resume/", queue.resume, name="resume-batch"),
    path("cancel/", queue.cancel, name="cancel-batch"),
]
run = [
    path("stop/", runs.stop, name="stop-run"),
    path("resume/", runs.resume, name="resume-run"),
]
round = [
    path("execute/", runs.execute, name="execute"),
    path("approve/", reviews.approve, name="approve"),
    path("undo-approval/", reviews.undo_approval, name="undo-approval"),
    path("reject/", reviews.reject, name="reject"),
    path("correct-key/", reviews.correct_key, name="correct-key"),
    path("edit/", runs.run_edited, name="run-edited"),
    path("steps/<int:number>/explain/", explanations.explain_step, name="explain-step"),
    path("outline/<int:place>/edit/", reviews.edit_step, name="edit-step"),
    path("others/<int:place>/take/", runs.take_candidate, name="take-candidate"),
    path("keep-program/", notes.keep_program, name="keep-program"),
    path("keep-answer/", notes.keep_answer, name="keep-answer"),
]
explanation = [
    path("stop/", explanations.stop, name="stop-explanation"),
    path("retry/", explanations.retry, name="retry-explanation"),
    path("keep/", notes.keep_explanation, name="keep-explanation"),
]

urlpatterns = [
    path("", panels.home, name="workspace"),
    path("deleted/", notebooks.deleted, name="deleted"),
    path("notebooks/new/", notebooks.add, name="add-notebook"),
    path("notebooks/<int:notebook_id>/", include(notebook)),
    path("notes/preview/", notes.preview, name="preview-note"),
    path("questions/preview/", questions.preview, name="preview-question"),
    path("questions/table/", questions.upload_table, name="upload-table"),
    path("questions/<int:question_id>/", include(question)),
    path("batches/<int:batch_id>/", include(batch)),
    path("runs/<int:run_id>/", include(run)),
    path("rounds/<int:round_id>/", include(round)),
    path("explanations/<int:explanation_id>/", include(explanation)),
]
