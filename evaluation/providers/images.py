"""One preparation of an image for all models, so that they are shown the same thing."""

import base64
import io

from PIL import Image

from annotation.core.pictures import flatten
from evaluation.providers.base import ImageReader

LONG_EDGE = 1568
# Base64 adds a third, and Anthropic takes 5 MB of that.
MOST_BYTES = 3_500_000


class UnreadableImage(Exception):
    """One prompt's error, which must not end the run."""


def load_image(read: ImageReader) -> Image.Image:
    """Upright RGB within the size that every vendor takes."""
    try:
        return flatten(read(), LONG_EDGE)
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        reason = "it is not an image" if isinstance(error, Image.UnidentifiedImageError) else error
        raise UnreadableImage(f"The image cannot be read: {reason}") from None


def encode_image(read: ImageReader) -> tuple[str, str]:
    """The media type and the base64 data. Drawings stay lossless; photographs are far smaller as JPEG."""
    image = load_image(read)
    # A grey photograph has as few colours as a drawing, but its grain does not compress.
    lossless = [("png", 100)] if image.getcolors(256) else []
    for kind, quality in [*lossless, ("jpeg", 92), ("jpeg", 70)]:
        stream = io.BytesIO()
        image.save(stream, kind, quality=quality)
        if stream.tell() <= MOST_BYTES:
            break
    return f"image/{kind}", base64.b64encode(stream.getvalue()).decode()


def blank_image() -> bytes:
    stream = io.BytesIO()
    Image.new("RGB", (64, 64), "grey").save(stream, "png")
    return stream.getvalue()
