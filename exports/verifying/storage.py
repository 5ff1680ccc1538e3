"""The database itself, the files that its rows name, and frozen releases."""

import hashlib
import json
from collections.abc import Iterator

from django.core.files.storage import default_storage
from django.db import IntegrityError, connection

from annotation.models import Batch, Event, Image, User
from annotation.models.chunks import in_chunks
from exports.models import Release
from exports.releases.contents import content_hash
from exports.verifying.registry import check


@check("database", "The database file is sound, and no row points at a missing one.")
def database() -> Iterator[str]:
    # PostgreSQL enforces its keys on every write, and has no such self-test.
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA quick_check")
        yield from (line for (line,) in cursor.fetchall() if line != "ok")
    try:
        connection.check_constraints()
    except IntegrityError as error:
        yield str(error)


@check("pictures", "Every picture is in storage, with the bytes that its hash promises.")
def pictures() -> Iterator[str]:
    for image in in_chunks(Image.objects.defer("likeness")):
        fault = _file_fault(image.storage_name, image.sha256)
        # A takedown may have removed it since.
        if fault and Image.objects.filter(pk=image.pk).exists():
            yield fault


@check("releases", "Every release still has its content hash, and the files that were built from it.")
def releases() -> Iterator[str]:
    for release in Release.objects.select_related("project").order_by("pk"):
        faults = [_file_fault(archive["stored"], archive["sha256"]) for archive in release.archives.values()]
        if (content_hash(release), release.held().count()) != (release.sha256, release.item_count):
            faults.append("Its items do not match its content hash.")
        unchanged = Release.objects.filter(pk=release.pk, edition=release.edition, job=release.job_id)
        if any(faults) and unchanged.exists():
            yield from (f"{release.project.slug} {release.name}: {fault}" for fault in faults if fault)


@check("uploads", "An import that is still to be confirmed has its files in storage.")
def uploads() -> Iterator[str]:
    waiting = Batch.objects.filter(step__in=[Batch.Step.UPLOADED, Batch.Step.CHECK])
    for pk, files in waiting.values_list("pk", "files"):
        gone = [
            file["name"] for file in files if file["stored"] and not default_storage.exists(file["stored"])
        ]
        # A takedown may have removed them since.
        if gone and list(waiting.filter(pk=pk).values_list("files", flat=True)) == [files]:
            yield f"Import {pk} has lost {', '.join(gone)}."


@check("personal-data", "No event, and no release's datasheet, holds anyone's email address as a value.")
def personal_data() -> Iterator[str]:
    quoted = [json.dumps(email) for email in User.objects.exclude(email="").values_list("email", flat=True)]
    for model, field in ((Event, "data"), (Release, "facts")) if quoted else ():
        for pk, data in model.objects.filter(**{f"{field}__icontains": "@"}).values_list("pk", field):
            # What people write in a note is theirs.
            text = json.dumps({name: value for name, value in data.items() if name != "note"})
            if any(email in text for email in quoted):
                yield f"{model.__name__} {pk} holds an email address."


def promised_files() -> dict[str, str]:
    """The SHA-256 of each stored file whose row records one."""
    promised = {image.storage_name: image.sha256 for image in Image.objects.only("sha256", "extension")}
    for archives in Release.objects.values_list("archives", flat=True):
        promised |= {archive["stored"]: archive["sha256"] for archive in archives.values()}
    return promised


def _file_fault(name: str, sha256: str) -> str:
    digest = hashlib.sha256()
    try:
        with default_storage.open(name) as file:
            for chunk in file.chunks(2**20):
                digest.update(chunk)
    except OSError as error:
        return f"{name} cannot be read: {error.strerror or error}."
    return "" if digest.hexdigest() == sha256 else f"{name} is changed."
