"""Copying a release's rows in short transactions. Until the last, it is unfinished, and nothing shows it."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from typing import IO, Any

from django.db import connection, models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.core.errors import Conflict
from annotation.jobs.many_items import CHUNK, in_turns
from annotation.jobs.running import Watcher
from annotation.models import Project
from annotation.projects.configuration import lock_project
from exports.models import Release, ReleaseItem

# Copying takes seconds, so by then its process has died.
ABANDONED_AFTER = timedelta(hours=1)
# Model instances would hold the lock several times as long.
INSERT = (
    f"INSERT INTO {ReleaseItem._meta.db_table} (release_id, position, item_id, revision_id, split,"
    " option_order, line, taken_down) VALUES (%s, %s, %s, %s, %s, %s, %s, %s)"
)


@contextmanager
def stored_unfinished(
    release: Release, arranged: IO[bytes], takedowns: int, watch: Watcher
) -> Iterator[None]:
    """The caller saves the release, which finishes it. `takedowns` is their number before it was read."""
    with transaction.atomic():
        lock_untouched(release.project, takedowns)
        # No real release can have this name.
        facts = {"project": release.project, "created_by": release.created_by, "name": f"~{uuid.uuid4()}"}
        release.pk = Release.objects.create(unfinished=True, **facts).pk
        release._state.adding = False
    try:
        rows = _rows(release, arranged)
        for places, done in in_turns(range(release.item_count), CHUNK):
            chunk = list(islice(rows, len(places)))
            with transaction.atomic(), connection.cursor() as cursor:
                lock_untouched(release.project, takedowns)
                cursor.executemany(INSERT, chunk)
            watch(done, release.item_count)
        yield
    except Exception:
        discard_unfinished(pk=release.pk)
        raise


def lock_untouched(project: Project, takedowns: int) -> None:
    lock_project(project)
    if project.takedowns.count() != takedowns:
        raise Conflict(_("Something was taken down at this very moment. Freeze the release again."))


def discard_unfinished(**filters: Any) -> None:
    for release in Release.with_unfinished.filter(unfinished=True, **filters):
        rows = ReleaseItem.objects.filter(release=release).only("pk")
        for chunk, _done in in_turns(list(rows.values_list("pk", flat=True)), CHUNK):
            # They never were part of the record.
            models.QuerySet.delete(rows.filter(pk__in=chunk))
        release.delete()


def discard_abandoned() -> None:
    """A chore."""
    discard_unfinished(frozen_at__lt=timezone.now() - ABANDONED_AFTER)


def _rows(release: Release, arranged: IO[bytes]) -> Iterator[tuple[Any, ...]]:
    arranged.seek(0)
    for spooled in arranged:
        place, item_id, revision_id, split, order, line = spooled.decode().removesuffix("\n").split(" ", 5)
        yield release.pk, int(place), int(item_id), int(revision_id), split, order, line, False
