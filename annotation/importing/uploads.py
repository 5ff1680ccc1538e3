"""Keeping uploaded files in storage, and laying them out on disk for the reader."""

import secrets
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from annotation.core.errors import Conflict
from annotation.files.formats.archive import is_litter
from annotation.files.formats.opening import TABLE_EXTENSIONS
from annotation.files.pictures import EXTENSIONS, is_picture_name

Stored = dict[str, str]
MAX_NAME_BYTES = 250
READABLE = (*TABLE_EXTENSIONS, ".zip", *EXTENSIONS)


@dataclass(frozen=True)
class Folder:
    """`tables` are (path, the name that it was uploaded under)."""

    tables: list[tuple[Path, str]]
    pictures: Path


def is_picture(name: str) -> bool:
    return is_picture_name(name)


def strays(uploads: Sequence[UploadedFile], readable: tuple[str, ...] = READABLE) -> list[str]:
    """A dropped folder holds lock files and documents too. A file sent alone is tried whatever its name."""
    names = [upload.name or "" for upload in uploads]
    usable = {name for name in names if name.lower().endswith(readable) and not is_litter(name)}
    return [name for name in names if name not in usable] if len(names) > 1 else []


def store_uploads(uploads: Sequence[UploadedFile], readable: tuple[str, ...] = READABLE) -> list[Stored]:
    passed_over = strays(uploads, readable)
    uploads = [upload for upload in uploads if upload.name not in passed_over]
    names = [upload.name or "" for upload in uploads]
    if all(map(is_picture, names)):
        raise ValidationError(
            {"files": _("Add a spreadsheet or another table: there is none among these files.")}
        )
    for name, count in Counter(names).items():
        if count > 1:
            message = _("Two files are named “%(name)s”. Rename one, or send the folder as a ZIP.")
            raise ValidationError({"files": message % {"name": name}})
        if len(name.encode()) > MAX_NAME_BYTES:
            raise ValidationError({"files": _("The name “%(name)s” is too long.") % {"name": name}})
    folder = f"imports/{secrets.token_hex(12)}"
    return [
        {"name": name, "stored": default_storage.save(f"{folder}/{place}", upload)}
        for place, (name, upload) in enumerate(zip(names, uploads, strict=True))
    ]


def discard(files: Sequence[Stored]) -> None:
    for file in files:
        default_storage.delete(file["stored"])


@contextmanager
def laid_out(files: Sequence[Stored]) -> Iterator[Folder]:
    if not all(file["stored"] for file in files):
        raise Conflict(_("This import's files are not kept here. Upload them again."))
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as root:
        folder = Folder([], Path(root, "pictures"))
        folder.pictures.mkdir()
        for place, file in enumerate(files):
            # Django has already cut an upload's name down to its last part.
            path = folder.pictures / file["name"] if is_picture(file["name"]) else Path(root, str(place))
            with default_storage.open(file["stored"]) as stored, path.open("wb") as copy:
                shutil.copyfileobj(stored, copy)
            if not is_picture(file["name"]):
                folder.tables.append((path, file["name"]))
        yield folder
