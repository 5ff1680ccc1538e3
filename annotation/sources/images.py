"""Pictures in storage, by content hash."""

import hashlib
from typing import IO, NamedTuple

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from annotation.core import pictures
from annotation.models import Image

CONTENT_TYPES = {"jpg": "image/jpeg", "png": "image/png", "webp": "image/webp"}
FACTS = ("extension", "width", "height", "likeness")
THUMBNAIL_EDGES = {"small": 240, "medium": 900}


class CleanImage(NamedTuple):
    """A picture that is fit to store. `content` is None if no file is to be written."""

    image: Image
    content: bytes | None


def store_upload(upload: IO[bytes] | CleanImage) -> Image:
    """Slow, unless it is clean already: call it outside any transaction."""
    return _store(upload if isinstance(upload, CleanImage) else clean_upload(upload))


def store_image(content: bytes) -> Image:
    return _store(_clean(content))


def clean_upload(upload: IO[bytes]) -> CleanImage:
    """Slow, and stores nothing."""
    # One byte past the limit is enough for the refusal.
    return _clean(upload.read(pictures.MAX_MEGABYTES * 2**20 + 1))


def _clean(content: bytes) -> CleanImage:
    if known := Image.objects.filter(sha256=hashlib.sha256(content).hexdigest()).first():
        return CleanImage(known, None)
    try:
        cleaned = pictures.clean(content)
    except pictures.BadPicture as error:
        raise ValidationError({"image": str(error)}) from error
    facts = {name: getattr(cleaned, name) for name in FACTS}
    return CleanImage(Image(sha256=hashlib.sha256(cleaned.content).hexdigest(), **facts), cleaned.content)


def _store(clean: CleanImage) -> Image:
    if clean.content:
        # The file first: a row must never point at nothing.
        default_storage.save(clean.image.storage_name, ContentFile(clean.content))
    facts = {name: getattr(clean.image, name) for name in FACTS}
    return Image.objects.get_or_create(sha256=clean.image.sha256, defaults=facts)[0]


def thumbnail_name(image: Image, size: str) -> str:
    """The storage name of a smaller copy, which is made the first time that it is asked for."""
    name = _thumbnail_name(image, size)
    if not default_storage.exists(name):
        with default_storage.open(image.storage_name) as original:
            smaller = pictures.shrink(original.read(), THUMBNAIL_EDGES[size])
        try:
            default_storage.save(name, ContentFile(smaller))
        except OSError:
            # With no room for a copy, people can still work with the original.
            return image.storage_name
    return name


def picture_files(image: Image) -> list[str]:
    return [image.storage_name, *(_thumbnail_name(image, size) for size in THUMBNAIL_EDGES)]


def drop_if_unused(image: Image | None) -> None:
    """Call in the transaction that took it off a source. The row goes first, so none points at nothing."""
    if image and not image.sources.exists():
        image.delete()
        transaction.on_commit(lambda: _delete_files(image), robust=True)


def _delete_files(image: Image) -> None:
    # Someone may have uploaded it again since.
    if not Image.objects.filter(sha256=image.sha256).exists():
        for name in picture_files(image):
            default_storage.delete(name)


def _thumbnail_name(image: Image, size: str) -> str:
    return f"renditions/{image.sha256[:2]}/{image.sha256}-{size}.webp"
