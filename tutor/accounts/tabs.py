"""What a tab asks when its owner may have gone. `tutor.pages.owners` says how it names them."""

import secrets

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_safe

from tutor.accounts.roles import for_teachers_and_students
from tutor.accounts.selectors import SignedInRequest
from tutor.pages import owners


@for_teachers_and_students
def signed_in(request: SignedInRequest) -> HttpResponse:
    """The middleware has refused it unless the page's owner is the one who is signed in."""
    return HttpResponse(status=204)


@login_not_required
@require_safe
def signed_out(request: HttpRequest) -> HttpResponse:
    """What a cleared tab shows. It is made without the request, so that it is no one's page."""
    return HttpResponse(render_to_string("pages/signed_out.html", {"query": request.GET.urlencode()}))


@for_teachers_and_students
def resume(request: SignedInRequest) -> HttpResponse:
    """Takes a cleared page's owner back to it, and anyone else to their own start."""
    path = request.GET.get("next", "")
    is_theirs = request.GET.get("owner") == owners.mark_of(request.user)
    is_here = path.startswith("/") and url_has_allowed_host_and_scheme(path, allowed_hosts=None)
    return redirect(path if is_theirs and is_here else request.user.home)


@login_not_required
@require_safe
def new_ticket(request: HttpRequest) -> JsonResponse:
    """For `static/pages/plain-drafts.js`. The server chooses the ticket, so no old one's key can be had."""
    ticket = secrets.token_hex(16)
    return JsonResponse({"ticket": ticket, "key": owners.ticket_key(request.GET.get("author", ""), ticket)})


@for_teachers_and_students
def ticket(request: SignedInRequest) -> JsonResponse:
    return JsonResponse({"key": owners.ticket_key(str(request.user.pk), request.GET.get("ticket", ""))})
