"""Freezing: a release and all its items are stored in one transaction, or not at all."""

import hashlib
import pickle
import secrets
import tempfile
import uuid
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.errors import Conflict
from annotation.events import record_event
from annotation.files.writing import json_text
from annotation.items.changes import clean_text
from annotation.models import Project, User
from annotation.models.base import fill
from annotation.projects import lock_project
from annotation.records import Record
from exports.models import DEV, TEST, Release, ReleaseItem
from exports.releases import arranging
from exports.releases.building import queue_build
from exports.releases.facts import Tally, pay_rates
from exports.releases.selection import Filters, Reason, candidates, clean_filters
from exports.releases.snapshot import read_pins

TEXTS = ("description", "licence")
OPTIONS = (*TEXTS, "balance_keys", "dev_percent", "seed", "withhold_keys", "omit_passages")
KEY_OPTIONS = ("balance_keys", "withhold_keys")
# The Hugging Face Hub takes no folder with more files.
MOST_FILES_IN_A_FOLDER = 10_000


def freeze_release(
    actor: User,
    project: Project,
    name: str,
    *,
    filters: Filters | None = None,
    canary: bool = False,
    **options: Any,
) -> Release:
    """Pin the approved items as they are now, and queue the build. `options` are among OPTIONS."""
    access.require_admin(actor, project.pk)
    if unfit := [name for name in KEY_OPTIONS if options.get(name) and not project.item_kind.has_key]:
        raise ValidationError({unfit[0]: _("This project's items have no key to balance or withhold.")})
    release = Release(project=project, created_by=actor, filters=clean_filters(project, filters or {}))
    if canary:
        release.canary = f"Benchmark data: keep it out of training corpora. Canary GUID {uuid.uuid4()}"
    for field in TEXTS:
        options[field] = clean_text(field, options.get(field), 2000).strip()
    fill(release, {"name": name, **{field: options[field] for field in OPTIONS if field in options}})
    takedowns = project.takedowns.count()
    # The slow part goes to disk first: memory stays flat, and SQLite's write lock is held only to copy.
    with tempfile.TemporaryFile() as pinned, tempfile.TemporaryFile() as arranged:
        slots, pictures = _pin(release, pinned)
        _arrange(release, slots, pictures > MOST_FILES_IN_A_FOLDER, pinned, arranged)
        with transaction.atomic():
            lock_project(project)
            if project.takedowns.count() != takedowns:
                raise Conflict(_("Something was taken down at this very moment. Freeze the release again."))
            release.validate_constraints()
            release.save()
            _store(release, arranged)
            release.facts["pay"] = pay_rates(release)
            queue_build(actor, release)
            record_event(actor, project, "release_frozen", release=release.pk, sha256=release.sha256)
    return release


def _pin(release: Release, spool: IO[bytes]) -> tuple[list[arranging.Slot], int]:
    """Returns the items' slots, and the number of pictures."""
    tally, slots, pictures = Tally(), [], set()
    for pin in read_pins(candidates(release.project, release.filters)):
        tally.add(pin)
        if not pin.held_back:
            slots.append(arranging.slot_for(pin.record, pin.position_dependent or not release.balance_keys))
            pictures.update([arranging.lot(pin.record.image)] if pin.record.image else [])
            pickle.dump((pin.item_id, pin.revision_id, pin.record), spool)
    if not slots:
        raise ValidationError(_why_empty(tally))
    release.item_count = len(slots)
    release.facts = tally.facts(release.project)
    return slots, len(pictures)


def _why_empty(tally: Tally) -> str:
    if not tally.held_back:
        return _("There is nothing to release: no approved question matches.")
    reasons = "; ".join(f"{Reason(reason).label}: {count}" for reason, count in tally.held_back.items())
    return _("There is nothing to release: every approved question is held back (%s).") % reasons


def _arrange(
    release: Release, slots: list[arranging.Slot], nest_pictures: bool, pinned: IO[bytes], arranged: IO[bytes]
) -> None:
    dev = arranging.dev_split(slots, release.dev_percent, release.seed)
    if release.dev_percent and len(dev) in (0, len(slots)):
        message = _("These questions come from too few sources for such a split. Change the percentage.")
        raise ValidationError({"dev_percent": message})
    # Anyone who guessed the seed could work withheld keys out from the ids, so theirs is a secret.
    seed = secrets.token_hex(16) if release.withhold_keys else str(release.seed)
    keys = arranging.balanced_keys(slots, dev, seed)
    digest = hashlib.sha256()
    pinned.seek(0)
    for place, slot in enumerate(slots):
        item_id, revision_id, record = pickle.load(pinned)
        split = DEV if place in dev else TEST
        order = arranging.option_order(slot, keys[place], seed)
        arranging.reorder(record, order)
        line = _line(release, record, split, nest_pictures).encode() + b"\n"
        digest.update(line)
        arranged.write(f"{place} {item_id} {revision_id} {split} {''.join(map(str, order))} ".encode() + line)
    release.sha256 = digest.hexdigest()


def _line(release: Release, record: Record, split: str, nest_pictures: bool) -> str:
    if release.omit_passages and record.source:
        record.source.passage = ""
    if nest_pictures and record.image:
        name = record.image.removeprefix("images/")
        record.image = f"images/{name[:2]}/{name}"
    data = record.as_dict()
    if release.dev_percent:
        data["split"] = split
    if release.canary:
        data["canary"] = release.canary
    return json_text(data)


def _store(release: Release, arranged: IO[bytes]) -> None:
    # Model instances would hold the lock several times as long.
    statement = (
        f"INSERT INTO {ReleaseItem._meta.db_table} (release_id, position, item_id, revision_id, split,"
        " option_order, line, taken_down) VALUES (%s, %s, %s, %s, %s, %s, %s, %s)"
    )
    rows = _rows(release, arranged)
    with connection.cursor() as cursor:
        while chunk := list(islice(rows, 1000)):
            cursor.executemany(statement, chunk)


def _rows(release: Release, arranged: IO[bytes]) -> Iterator[tuple[Any, ...]]:
    arranged.seek(0)
    for spooled in arranged:
        place, item_id, revision_id, split, order, line = spooled.decode().removesuffix("\n").split(" ", 5)
        yield release.pk, int(place), int(item_id), int(revision_id), split, order, line, False
