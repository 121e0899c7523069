from django.urls import path

from tutor.finetuning.views import data, failure, queue

urlpatterns = [
    path("", queue.page, name="failures"),
    path("list/", queue.live_part, name="failure-list"),
    path("dismiss/", queue.dismiss, name="dismiss-failures"),
    path("restore/", queue.restore, name="restore-failures"),
    path("refer/", queue.refer, name="refer-failures"),
    path("refer/all/", queue.refer_all, name="refer-all-failures"),
    path("refer/resume/", queue.resume_referrals, name="resume-referrals"),
    path("refer/cancel/", queue.cancel_referrals, name="cancel-referrals"),
    path("data/", data.page, name="training-data"),
    path("download/", data.download, name="download-failures"),
    path("card/", data.download_card, name="download-data-card"),
    path("<int:failure_id>/", failure.page, name="failure"),
    path("<int:failure_id>/part/", failure.live_part, name="failure-part"),
    path("<int:failure_id>/withdraw/", failure.withdraw, name="withdraw-target"),
]
