"""The images of the question form. An upload is stored at once, so that an error elsewhere loses nothing."""

from dataclasses import dataclass

from django.core import signing
from django.http import HttpRequest
from django.utils.translation import gettext as _

from notebooks_app.images import check_image, store_images
from notebooks_app.models import Figure
from notebooks_app.refusal import Refusal
from progressive.limits import DESCRIPTION_CHARS, QUESTION_IMAGES, UPLOAD_BYTES

_SIGNER = signing.Signer(salt="figure")


@dataclass(frozen=True)
class FigureRow:
    """`saved` says that the question has the image already, and so can show it."""

    figure: Figure
    saved: bool

    @property
    def token(self) -> str:
        return _SIGNER.sign(self.figure.digest)


class FigureFields:
    def __init__(self, request: HttpRequest, saved: tuple[Figure, ...]) -> None:
        self.errors: list[str] = []
        sent = [*self._kept(request), *self._uploaded(request)] if request.POST else saved
        self.figures = tuple({figure.digest: figure for figure in reversed(sent)}.values())[::-1]
        digests = {figure.digest for figure in saved}
        self.rows = [FigureRow(figure, figure.digest in digests) for figure in self.figures]
        if len(self.figures) > max(QUESTION_IMAGES, len(saved)):
            self.errors.append(_("A question can have up to %s images. Remove some.") % QUESTION_IMAGES)
        if any(len(figure.description) > DESCRIPTION_CHARS for figure in self.figures):
            self.errors.append(_("Describe an image in up to %s characters.") % f"{DESCRIPTION_CHARS:,}")

    def _kept(self, request: HttpRequest) -> list[Figure]:
        removed, kept = request.POST.getlist("remove_figure"), []
        pairs = zip(request.POST.getlist("figure"), request.POST.getlist("description"), strict=False)
        for token, description in pairs:
            try:
                if token not in removed:
                    kept.append(
                        Figure(_SIGNER.unsign(token), " ".join(description.replace("\0", "").split()))
                    )
            except signing.BadSignature:
                self.errors.append(_("An image was lost on the way. Add it again."))
        return kept

    def _uploaded(self, request: HttpRequest) -> list[Figure]:
        added = []
        for upload in request.FILES.getlist("images")[: QUESTION_IMAGES + 1]:
            try:
                image = check_image(upload.read(UPLOAD_BYTES + 1))
            except Refusal as refusal:
                self.errors.append(f"{upload.name}: {refusal}")
                continue
            store_images([image])
            added.append(Figure(image.digest))
        return added
