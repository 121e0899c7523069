"""Checks a picture that a person supplies. Only formats that cannot hold a script are kept."""

import hashlib
import io
from collections.abc import Iterable

from django.utils.translation import gettext as _
from PIL import Image as Pillow
from PIL import ImageOps

from notebooks_app.models import Image
from notebooks_app.refusal import Refusal
from progressive.limits import IMAGE_PIXELS, UPLOAD_BYTES

_READ = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_LONGEST_SIDE = 2400


def check_image(data: bytes) -> Image:
    """An unsaved PNG or JPEG, upright and without a camera's notes. Raises `Refusal`.

    A picture that is already so keeps its bytes, and so its digest.
    """
    if len(data) > UPLOAD_BYTES:
        raise Refusal(_("An image can have up to %s MB.") % (UPLOAD_BYTES // 2**20))
    too_large = _("An image can have up to %s million pixels. Make it smaller.") % (IMAGE_PIXELS // 10**6)
    try:
        with Pillow.open(io.BytesIO(data), formats=_READ) as opened:
            if opened.width * opened.height > IMAGE_PIXELS:
                raise Refusal(too_large)
            opened.load()
            kind = "JPEG" if opened.format in {"JPEG", "MPO"} else "PNG"
            notes = opened.getexif() or "xmp" in opened.info
            picture: Pillow.Image = opened
            if opened.format != kind or notes or max(opened.size) > _LONGEST_SIDE:
                picture = ImageOps.exif_transpose(opened).convert("RGB" if kind == "JPEG" else "RGBA")
                picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
                picture.info.clear()
                picture.save(saved := io.BytesIO(), kind, quality=90)
                data = saved.getvalue()
    except Pillow.DecompressionBombError:
        raise Refusal(too_large) from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise Refusal(_("This image cannot be read. Save it as PNG or JPEG, and add it again.")) from None
    digest = hashlib.sha256(data).hexdigest()
    return Image(digest, f"image/{kind.lower()}", picture.width, picture.height, data)


def store_images(images: Iterable[Image]) -> None:
    Image.objects.bulk_create(images, batch_size=20, ignore_conflicts=True)
