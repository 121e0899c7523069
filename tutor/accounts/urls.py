from django.contrib.auth.views import LogoutView
from django.urls import path

from tutor.accounts import tabs, views
from tutor.accounts.roles import for_teachers_and_students

urlpatterns = [
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", for_teachers_and_students(LogoutView.as_view()), name="sign-out"),
    path("signed-in/", tabs.signed_in, name="signed-in"),
    path("signed-out/", tabs.signed_out, name="signed-out"),
    path("resume/", tabs.resume, name="resume"),
    path("drafts/new-ticket/", tabs.new_ticket, name="new-ticket"),
    path("drafts/ticket/", tabs.ticket, name="ticket"),
    path("join/<slug:token>/", views.join, name="join"),
    path("reset/<uidb64>/<token>/", views.ResetPassword.as_view(), name="reset-password"),
    path("settings/", views.solving_settings, name="settings"),
    path("settings/wait/", views.set_wait_for_execute, name="set-wait"),
    path("settings/effort/", views.set_effort, name="set-effort"),
    path(
        "settings/password/",
        for_teachers_and_students(views.ChangePassword.as_view()),
        name="change-password",
    ),
    path("settings/teachers/", views.teachers, name="teachers"),
    path("settings/teachers/<int:user_id>/reset/", views.make_reset_link, name="make-reset-link"),
    path("settings/teachers/<int:user_id>/remove/", views.remove_teacher, name="remove-teacher"),
    path("settings/teachers/<int:user_id>/restore/", views.restore_teacher, name="restore-teacher"),
    path(
        "settings/invitations/<int:invitation_id>/withdraw/",
        views.withdraw_invitation,
        name="withdraw-invitation",
    ),
]
