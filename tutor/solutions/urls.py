from django.urls import include, path

from tutor.solutions.views import editor, history, variants

solution = [
    path("", editor.page, name="solution"),
    path("save/", editor.save, name="save-solution"),
    path("by-hand/", editor.write_by_hand, name="write-solution"),
    path("publish/", editor.publish, name="publish-solution"),
    path("withdraw/", editor.withdraw, name="withdraw-solution"),
    path("workbook/", editor.workbook, name="solution-workbook"),
    path("history/", history.page, name="solution-history"),
    path("history/<int:number>/restore/", history.restore, name="restore-solution"),
    path("variants/", variants.page, name="variants"),
    path("variants/samples/", variants.samples, name="variant-samples"),
]

urlpatterns = [path("questions/<int:question_id>/solution/", include(solution))]
