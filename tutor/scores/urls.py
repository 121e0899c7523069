from django.urls import include, path

from tutor.scores import views
from tutor.scores.comparisons import views as comparisons

one_comparison = [
    path("", comparisons.page, name="comparison"),
    path("part/", comparisons.live_part, name="comparison-part"),
    path("<slug:table>.csv", comparisons.download, name="download-comparison"),
    path("pause/", comparisons.pause, name="pause-comparison"),
    path("resume/", comparisons.resume, name="resume-comparison"),
    path("cancel/", comparisons.cancel, name="cancel-comparison"),
    path("delete/", comparisons.delete, name="delete-comparison"),
]

urlpatterns = [
    path("", views.page, name="scores"),
    path("counting/", views.still_counting, name="scores-counting"),
    path("<slug:chart>.csv", views.download, name="download-scores"),
    path("compare/", comparisons.start, name="comparisons"),
    path("compare/<int:comparison_id>/", include(one_comparison)),
]
