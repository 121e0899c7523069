from django.urls import include, path

from tutor.importing import views

upload = [
    path("", views.preview, name="import-preview"),
    path("confirm/", views.confirm, name="import-confirm"),
    path("cancel/", views.cancel, name="import-cancel"),
    path("images/<slug:digest>/", views.image, name="import-image"),
]

urlpatterns = [
    path("import/", views.upload, name="import"),
    path("import/<uuid:upload_id>/", include(upload)),
]
