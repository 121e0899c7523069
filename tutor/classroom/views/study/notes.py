from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from notebooks_app.actions.notes import save_note
from tutor.accounts.roles import for_students
from tutor.accounts.selectors import SignedInRequest
from tutor.classroom.selectors.study import access
from tutor.pages.forms import cleaned
from tutor.workspace.forms import NoteForm
from tutor.workspace.topics import announce_note


@for_students
@require_POST
def save(request: SignedInRequest, item_id: int) -> HttpResponse:
    question = get_object_or_404(access.items(request.user), pk=item_id).question
    edit = cleaned(NoteForm(request.POST))
    text = save_note(request.user, question, **edit)
    if edit["text"] != edit["base"]:
        announce_note(request.user.pk, question.pk)
    return JsonResponse({"text": text})
