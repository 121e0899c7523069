import secrets

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from notebooks_app.actions.solutions import set_variants
from notebooks_app.models import Question
from notebooks_app.refusal import Refusal
from notebooks_app.solutions.selectors import verified_version
from notebooks_app.solutions.variants import source_of
from progressive.solutions.variants import CannotVary, Source, Variant, givens_of, make_variant
from tutor.accounts.selectors import SignedInRequest
from tutor.solutions import selectors
from tutor.solutions.forms import VariantsForm

_SAMPLES = 3


def page(request: SignedInRequest, question_id: int) -> HttpResponse:
    question = get_object_or_404(selectors.questions(request.user), pk=question_id)
    context: dict[str, object] = {"tab": "variants", "question": question}
    if version := verified_version(question):
        source = source_of(question, version)
        try:
            context["form"] = form = _form(request, question, source)
        except CannotVary as reason:
            context["reason"] = reason
        else:
            if form.is_valid() and _save(question, source, form):
                on = form.cleaned_data["on"]
                messages.success(
                    request, _("Saved. New numbers are on.") if on else _("Saved. New numbers are off.")
                )
                return redirect("variants", question_id)
    return render(request, "solutions/variants.html", context)


@require_POST
def samples(request: SignedInRequest, question_id: int) -> HttpResponse:
    """Variants under the ranges as they are typed, saved or not."""
    question = get_object_or_404(selectors.questions(request.user), pk=question_id)
    version = verified_version(question)
    if version is None:
        raise Refusal(_("This question has no published solution any more. Reload the page."))
    source, batch = source_of(question, version), secrets.token_hex(4)
    found: dict[str, Variant] = {}
    context: dict[str, object] = {"variants": found.values(), "wanted": _SAMPLES}
    try:
        context["form"] = form = _form(request, question, source)
        for seed in range(2 * _SAMPLES):
            if form.is_valid() and len(found) < _SAMPLES:
                variant = make_variant(source, form.cleaned_data["settings"], f"{batch}-{seed}")
                found[variant.text] = variant
    except CannotVary as reason:
        context["reason"] = reason
    return render(request, "solutions/samples.html", context)


def _form(request: SignedInRequest, question: Question, source: Source) -> VariantsForm:
    return VariantsForm(
        request.POST if request.method == "POST" else None,
        givens_of(source),
        question.text,
        question.solution.variant_settings,
        on=question.solution.variants_on,
        decimal_comma=source.basis.marking.decimal_comma,
    )


def _save(question: Question, source: Source, form: VariantsForm) -> bool:
    """Variants are only turned on where one can be made."""
    settings, on = form.cleaned_data["settings"], form.cleaned_data["on"]
    try:
        if on:
            make_variant(source, settings, "")
    except CannotVary as reason:
        form.add_error(None, str(reason))
        return False
    set_variants(question, settings, on=on)
    return True
