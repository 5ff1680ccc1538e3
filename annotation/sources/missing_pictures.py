"""Supplying a picture that an imported file named but did not hold."""

from collections.abc import Iterable
from pathlib import PureWindowsPath
from typing import IO

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.records import nfc
from annotation.files.pictures import EXTENSIONS
from annotation.items.duplicates import reindex_item
from annotation.items.records import draft_record
from annotation.items.states import lock_item, move
from annotation.models import BatchLine, Item, Source, State, User, Verb
from annotation.models.verbs import PICTURE_CAME_LATE
from annotation.sources.collecting import content_digest, lock_source
from annotation.sources.images import store_upload


def supply_picture(actor: User, source: Source, upload: IO[bytes]) -> Source:
    member = access.require_source_writer(actor, source)
    image = store_upload(upload)
    with transaction.atomic():
        # Items before the source, which is the order in which an edit takes the two locks.
        items = [lock_item(pk) for pk in source.items.order_by("pk").values_list("pk", flat=True)]
        source = lock_source(source)
        if source.image == image:
            return source
        if not source.missing_image:
            raise ValidationError({"image": _("A source's picture cannot be replaced. Add a new source.")})
        approved = [
            item
            for item in items
            if item.state == State.APPROVED and not (item.copy_of_id or item.original_id)
        ]
        if approved and not member.is_admin:
            raise PermissionDenied(_("Items on this picture are approved, so an admin must supply it."))
        forget_missing(items, source.missing_image)
        source.image, source.missing_image = image, ""
        source.digest = content_digest(source.image_path, source.passage)
        source.save()
        record_event(actor, member.project, Verb.PICTURE_SUPPLIED, source=source.public_id)
        for item in items:
            reindex_item(item, draft_record(item))
            if item in approved and not item.imported_as_approved:
                move(
                    actor,
                    item,
                    State.IN_REVIEW,
                    Verb.REOPENED,
                    note=PICTURE_CAME_LATE,
                )
    return source


def forget_missing(items: list[Item], name: str) -> None:
    """Take the finding off these items and their imports' rows, the skipped repeats among them."""
    for item in items:
        item.draft.findings = [f for f in item.draft.findings if f["code"] != "image-missing"]
        item.draft.save(update_fields=["findings"])
    repeats = Q(batch__in={item.batch_id for item in items} - {None}, skipped=True)
    for line in BatchLine.objects.filter(Q(item__in=items) | repeats):
        standing = [
            f
            for f in line.findings
            if f["code"] != "image-missing" or (line.skipped and f.get("params", {}).get("name") != name)
        ]
        if not standing:
            line.delete()
        elif standing != line.findings:
            line.findings = standing
            line.save(update_fields=["findings"])


def supply_by_name(actor: User, sources: QuerySet[Source], uploads: Iterable[UploadedFile]) -> dict[str, str]:
    """Give each upload to the sources that wait for its name. Returns what went wrong, by file name."""
    waiting: dict[str, list[Source]] = {}
    for source in sources.exclude(missing_image=""):
        waiting.setdefault(_stem(source.missing_image), []).append(source)
    problems = {}
    for upload in uploads:
        name = upload.name or ""
        if _stem(name) not in waiting:
            problems[name] = _("No item waits for a picture of this name.")
        try:
            for source in waiting.get(_stem(name), []):
                upload.seek(0)
                supply_picture(actor, source, upload)
        except ValidationError as error:
            problems[name] = " ".join(error.messages)
        except PermissionDenied as refusal:
            problems[name] = str(refusal)
    return problems


def _stem(name: str) -> str:
    # This kind of path splits on either slash.
    path = PureWindowsPath(nfc(name).strip().casefold())
    return path.stem if path.suffix in EXTENSIONS else path.name
