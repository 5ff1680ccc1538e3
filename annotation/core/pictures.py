"""Cleaning, shrinking and recognising pictures. No database."""

import io
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pi_heif
from PIL import Image, ImageCms, ImageOps

from annotation.checks.translation import gettext as _

MAX_MEGABYTES = 20
MAX_MEGAPIXELS = 52
MAX_EDGE = 2560
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF")
LIKENESS_SIZE = (16, 16)
# Mean difference in grey levels, out of 255, that resizing and recompressing stay under.
LIKENESS_TOLERANCE = 2.0

pi_heif.register_heif_opener()
# The largest picture takes 500 MB to decode, so uploads take turns. Behind a mere lock, each of their
# threads would keep a heap of its own.
_decoder = ThreadPoolExecutor(1, "pictures")


class BadPicture(ValueError):
    pass


@dataclass(frozen=True)
class Cleaned:
    content: bytes
    extension: str
    width: int
    height: int
    likeness: bytes


def clean(content: bytes) -> Cleaned:
    """Upright, in sRGB and with no metadata. Cleaning a cleaned picture returns the same bytes."""
    opened = _open(content)
    lossless = opened.format == "PNG"
    keep_bytes = _is_bare_jpeg(opened, content)
    try:
        picture = _decoder.submit(_upright_pixels, content).result()
    except Exception as error:  # Decoders report damage with many exception types.
        raise BadPicture(_("This picture is damaged or incomplete. Try another copy of it.")) from error
    lossless = lossless or picture.mode == "RGBA"
    if not keep_bytes:
        content = _encode(picture, "PNG") if lossless else _encode(picture, "JPEG", quality=90)
    likeness = _on_white(picture).convert("L").resize(LIKENESS_SIZE, Image.Resampling.BOX).tobytes()
    return Cleaned(content, "png" if lossless else "jpg", picture.width, picture.height, likeness)


def shrink(content: bytes, edge: int) -> bytes:
    picture = Image.open(io.BytesIO(content))
    picture.thumbnail((edge, edge))
    return _encode(_on_white(picture), "WEBP", quality=75)


def flatten(content: bytes, edge: int) -> Image.Image:
    """Upright sRGB on white, within `edge`. Raises Pillow's errors."""
    picture = _upright_pixels(content)
    picture.thumbnail((edge, edge))
    return _on_white(picture)


def closest(likeness: bytes, others: list[bytes]) -> int | None:
    """The position of the same picture at another size or quality, if `others` holds it."""
    import numpy

    if not others:
        return None
    ours = numpy.frombuffer(likeness, numpy.uint8).astype(numpy.int16)
    theirs = numpy.frombuffer(b"".join(others), numpy.uint8).reshape(len(others), -1)
    distances = numpy.abs(theirs - ours).mean(axis=1)
    # Diagrams are mostly background, so the tolerance shrinks with the contrast.
    tolerance = min(LIKENESS_TOLERANCE, float(ours.std()) / 16)
    best = int(distances.argmin())
    return best if distances[best] <= tolerance else None


def _open(content: bytes) -> Image.Image:
    """Reads only the header, so a refusal is quick whatever the file would unpack to."""
    if len(content) > MAX_MEGABYTES * 2**20:
        raise BadPicture(
            _("This picture is over %(limit)d MB. Send a smaller one.") % {"limit": MAX_MEGABYTES}
        )
    too_many = _("This picture has over %(limit)d megapixels. Send a smaller one.") % {
        "limit": MAX_MEGAPIXELS
    }
    try:
        with warnings.catch_warnings(action="ignore"):
            opened = Image.open(io.BytesIO(content), formats=FORMATS)
    except Image.DecompressionBombError as error:
        raise BadPicture(too_many) from error
    except Exception as error:
        if b"<svg" in content[:2048].lower():
            raise BadPicture(_("SVG drawings are not accepted. Save it as a PNG.")) from error
        raise BadPicture(_("This is not a JPEG, PNG, WebP or HEIC picture, or it is damaged.")) from error
    if opened.width * opened.height > MAX_MEGAPIXELS * 10**6:
        raise BadPicture(too_many)
    return opened


def _is_bare_jpeg(opened: Image.Image, content: bytes) -> bool:
    """With nothing to strip or turn, compressing again would only lose detail."""
    segments = getattr(opened, "applist", [])
    return (
        opened.format == "JPEG"
        and opened.mode in ("RGB", "L")
        and max(opened.size) <= MAX_EDGE
        and all(name == "APP0" and len(body) <= 14 for name, body in segments)
        and content.find(b"\xff\xd9") == len(content) - 2
        and b"\xff\xe1" not in content[content.find(b"\xff\xda") :]
    )


def _upright_pixels(content: bytes) -> Image.Image:
    # One name throughout, so that each copy frees the one before, and the first frees the decoder.
    picture: Image.Image = Image.open(io.BytesIO(content))
    profile = picture.info.get("icc_profile")
    picture.draft(None, (MAX_EDGE, MAX_EDGE))
    if picture.format == "WEBP" and picture.width * picture.height > (2 * MAX_EDGE) ** 2:
        picture = _halved_webp(content, picture)
    picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith("I"):
        # A plain conversion clips 16-bit greys to white.
        picture = picture.convert("I").point(lambda level: level / 256)
    if picture.mode != "CMYK":
        picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    picture.thumbnail((MAX_EDGE, MAX_EDGE))
    picture = _in_srgb(picture, profile)
    picture.info.clear()
    return picture


def _halved_webp(content: bytes, opened: Image.Image) -> Image.Image:
    """What `draft` does for a JPEG. Pillow would hold four copies of a WebP, all at full size."""
    import pyvips

    pyvips.cache_set_max(0)
    decoded = pyvips.Image.webpload_buffer(content, scale=0.5)
    picture = Image.fromarray(decoded.numpy())
    picture.info = opened.info
    return picture


def _in_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    """Dropping a phone's colour profile without applying it would dull the costumes."""
    mode = "RGBA" if picture.mode == "RGBA" else "RGB"
    if profile:
        try:
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(picture, io.BytesIO(profile), srgb, outputMode=mode) or picture
        except (ImageCms.PyCMSError, OSError):
            pass
    return picture.convert(mode)


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode != "RGBA":
        return picture
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def _encode(picture: Image.Image, format: str, **options: int) -> bytes:
    output = io.BytesIO()
    picture.save(output, format, **options)
    return output.getvalue()
