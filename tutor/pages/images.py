from django.http import Http404, HttpResponse

from notebooks_app.models import Image
from notebooks_app.models.question import Wording


def image_response(wording: Wording, digest: str) -> HttpResponse:
    """One of the wording's own images. The caller has checked that the user may see the wording."""
    if all(figure.digest != digest for figure in wording.shown_figures):
        raise Http404
    image = Image.objects.get(pk=digest)
    headers = {"Cache-Control": "private, max-age=3600"}
    return HttpResponse(bytes(image.data), content_type=image.content_type, headers=headers)
