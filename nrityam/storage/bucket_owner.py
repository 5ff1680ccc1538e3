"""One installation to a bucket's folder. Files are named by row ids, so two would share names."""

import errno

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, Storage, default_storage

from annotation.management.migrating import database_id, has_accounts

# The object that names the database to which the folder belongs.
OWNER = "nrityam-owner.txt"
MEDIA_FOLDERS = {"exports", "images", "imports", "releases"}


class FolderTaken(OSError):
    def __init__(self) -> None:
        super().__init__(
            errno.EBUSY,
            "The bucket's folder belongs to another installation. Name a new folder in NRITYAM_S3_URL or, "
            "to replace that installation with its backup, run `nrityam restore FILE --take-over`",
        )

    def __str__(self) -> str:
        return f"{self.strerror}."


def claim_folder(storage: Storage = default_storage, *, take_over: bool = False) -> None:
    """Raises FolderTaken, or makes the folder this database's. Before there is a database, it only checks."""
    if isinstance(storage, FileSystemStorage):
        return
    # In this order, because another machine may be creating our database, and claims only afterwards.
    owner, ours = _owner(storage), database_id()
    if not take_over and (owner != ours if owner else _holds_media_of_another(storage)):
        raise FolderTaken
    if ours and owner != ours:
        storage.save(OWNER, ContentFile(ours.encode()))


def _owner(storage: Storage) -> str:
    try:
        with storage.open(OWNER) as file:
            return str(file.read().decode(errors="replace").strip())
    except FileNotFoundError:
        return ""


def _holds_media_of_another(storage: Storage) -> bool:
    """For a folder that names no owner: it was filled by hand, or by a version that named none."""
    return not has_accounts() and not MEDIA_FOLDERS.isdisjoint(storage.listdir("")[0])
