from django import forms
from django.utils.translation import gettext_lazy as _

from progressive import limits
from tutor.pages.forms import LongText

_NO_ANSWER = {"required": _("Type your answer first.")}


class AnswerForm(forms.Form):
    text = LongText(limit=limits.ANSWER_CHARS, error_messages=_NO_ANSWER)
    seen = forms.CharField(required=False)


class ProofForm(AnswerForm):
    text = LongText(limit=limits.MESSAGE_CHARS, error_messages=_NO_ANSWER)


class MessageForm(forms.Form):
    text = LongText(
        limit=limits.MESSAGE_CHARS, error_messages={"required": _("Type what you want to ask about first.")}
    )


class OwnQuestionForm(forms.Form):
    text = LongText(limit=limits.QUESTION_CHARS, error_messages={"required": _("Type your question first.")})


class ReportForm(forms.Form):
    text = LongText(limit=limits.MESSAGE_CHARS, required=False)
