from django.urls import path

from tutor.classroom.views.study import answering, chat, notes, own_questions, pages

urlpatterns = [
    path("", pages.home, name="study"),
    path("assignments/", pages.assignment_list, name="study-assignments"),
    path("questions/<int:item_id>/", pages.question_page, name="study-question"),
    path("questions/<int:item_id>/images/<slug:digest>", pages.image, name="study-image"),
    path("questions/<int:item_id>/note/", notes.save, name="study-save-note"),
    path("questions/<int:item_id>/practise/", answering.practise, name="study-practise"),
    path("work/<int:work_id>/", pages.practice_page, name="study-practice"),
    path("work/<int:work_id>/sheet/", pages.sheet, name="study-sheet"),
    path("work/<int:work_id>/chat/", pages.chat_feed, name="study-chat"),
    path("work/<int:work_id>/read/", answering.read, name="study-read"),
    path("work/<int:work_id>/answer/", answering.answer, name="study-answer"),
    path("work/<int:work_id>/hints/<int:number>/", answering.open_hint, name="study-hint"),
    path("work/<int:work_id>/steps/<int:number>/", answering.open_step, name="study-step"),
    path("work/<int:work_id>/steps/<int:number>/ask/", chat.ask_about_step, name="study-ask-step"),
    path("work/<int:work_id>/ask/", chat.ask, name="study-ask"),
    path("work/<int:work_id>/report/", answering.report, name="study-report"),
    path("messages/<int:message_id>/again/", chat.ask_again, name="study-ask-again"),
    path("messages/<int:message_id>/stop/", chat.stop, name="study-stop"),
    path("messages/<int:message_id>/report/", answering.report_reply, name="study-report-reply"),
    path("classes/<int:classroom_id>/own/", own_questions.page, name="study-own-questions"),
    path("classes/<int:classroom_id>/own/list/", own_questions.asked, name="study-own-list"),
    path("classes/<int:classroom_id>/own/ask/", own_questions.ask, name="study-ask-own"),
    path("own/<int:own_question_id>/again/", own_questions.ask_again, name="study-own-again"),
]
