from django.urls import include, path

from tutor.exporting.views import files, printing, sharing

notebook = [
    path("export/", files.export, name="export"),
    path("numbers/", files.question_numbers, name="question-numbers"),
    path("print/", printing.print_view, name="print"),
    path("share/", sharing.share, name="share"),
    path("share/<int:user_id>/stop/", sharing.unshare, name="unshare"),
    path("copy/", sharing.copy, name="copy-notebook"),
]

urlpatterns = [path("notebooks/<int:notebook_id>/", include(notebook))]
