"""Making a backup while people work."""

import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, NamedTuple

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from annotation.core.atomic_write import PARTIAL, replacing
from annotation.core.errors import Conflict
from annotation.jobs.running import Watcher
from annotation.management.migrating import refuse_newer
from annotation.models.chunks import one_moment
from exports.verifying.storage import promised_files
from nrityam.backup import archive, tables
from nrityam.storage.bucket_owner import OWNER
from nrityam.storage.leftovers import clear_stale, cleared_if_killed

# Made again when they are asked for.
NOT_KEPT = ("renditions",)
ATTEMPTS = 3
UNFINISHED = "nrityam-backup-"


class Saved(NamedTuple):
    manifest: archive.Manifest
    # The files that rows name, and that were missing or changed in storage, with the hashes they should have.
    damaged: dict[str, str]


def save_backup(path: Path, watch: Watcher) -> Saved:
    """The file appears whole or not at all, and only its owner can read it."""
    clear_stale(path.parent.glob(f"{UNFINISHED}*{PARTIAL}"))
    # In this order, so that the file is moved into place before its note is cleared.
    with ExitStack() as noted, replacing(path, private=True, prefix=UNFINISHED) as partial:
        noted.enter_context(cleared_if_killed(partial))
        with partial.open("wb") as file:
            return _write_settled(file, watch)


def _write_settled(file: IO[bytes], watch: Watcher) -> Saved:
    """A takedown or a rebuild may remove a file between the copying of its row and of the file."""
    for _attempt in range(ATTEMPTS):
        file.seek(0)
        file.truncate()
        with zipfile.ZipFile(file, "w") as zipped:
            saved = _write(zipped, watch)
        if not saved.damaged or saved.damaged.items() <= promised_files().items():
            return saved
    raise Conflict("Takedowns or rebuilds kept removing files during the backup. Try again later.")


def _write(zipped: zipfile.ZipFile, watch: Watcher) -> Saved:
    with one_moment():
        loader = MigrationLoader(connection)
        refuse_newer(loader)
        latest = _latest_applied(loader)
        manifest = archive.Manifest(timezone.now().isoformat(), [list(node) for node in latest])
        for model in tables.kept_models(loader.project_state(latest).apps):
            manifest.tables[tables.label(model)] = tables.column_names(model)
            member = archive.table_member(tables.label(model))
            archive.add_member(zipped, manifest, member, tables.dump_rows(model))
        # Today's models cannot read an older schema.
        promised = promised_files() if latest == loader.graph.leaf_nodes() else {}
    archive.add_member(zipped, manifest, archive.SECRET_KEY, [str(settings.SECRET_KEY).encode()])
    for path in sorted((settings.DATA_DIR / archive.LOCALE).glob("*.po")):
        archive.add_member(zipped, manifest, archive.LOCALE + path.name, [path.read_bytes()])
    _add_media(zipped, manifest, watch)
    archive.add_manifest(zipped, manifest)
    kept = manifest.sha256
    return Saved(
        manifest, {name: sha for name, sha in promised.items() if kept.get(archive.MEDIA + name) != sha}
    )


def _latest_applied(loader: MigrationLoader) -> list[tuple[str, str]]:
    applied = {key: node for key, node in loader.graph.node_map.items() if key in loader.applied_migrations}
    earlier = {
        parent.key for key, node in applied.items() for parent in node.parents if parent.key[0] == key[0]
    }
    return sorted(applied.keys() - earlier)


def _add_media(zipped: zipfile.ZipFile, manifest: archive.Manifest, watch: Watcher) -> None:
    # A file is stored before its row, so listing them after the tables finds every one that a row names.
    names = list(_stored_names(""))
    for done, name in enumerate(names, 1):
        try:
            file = default_storage.open(name)
        except FileNotFoundError:
            continue
        with file:
            archive.add_member(zipped, manifest, archive.MEDIA + name, file.chunks())
        watch(done, len(names))


def _stored_names(folder: str) -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in sorted(files) if not name.endswith(PARTIAL) and name != OWNER)
    for name in sorted(folders):
        if folder + name not in NOT_KEPT:
            yield from _stored_names(f"{folder}{name}/")
