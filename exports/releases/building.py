"""The job that turns a frozen release into one ZIP for each variant."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import transaction
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

from annotation import access
from annotation.activity.events import record_event
from annotation.core.atomic_write import move_durably
from annotation.jobs.queue import enqueue
from annotation.jobs.retrying import current
from annotation.jobs.running import Attempt, JobError
from annotation.models import Image, Job, User, Verb
from exports.formats import manifest, packing
from exports.formats.about import Progress
from exports.models import Release
from exports.releases import contents

KIND = "release"


def lock_release(pk: int) -> Release:
    return Release.objects.select_for_update(no_key=True).get(pk=pk)


def queue_build(actor: User, release: Release) -> None:
    """Call in the transaction that holds the release. Archives that it has stay on offer meanwhile."""
    release.job = enqueue(actor, release.project, KIND, release=release.pk, edition=release.edition)
    release.save()


@transaction.atomic
def rebuild_release(actor: User, release: Release) -> Release:
    """After a failed build, or a lost file. While a build is under way, it changes nothing."""
    access.require_admin(actor, release.project_id)
    release = lock_release(release.pk)
    if not release.job or release.job.finished:
        queue_build(actor, release)
        record_event(actor, release.project, Verb.RELEASE_REBUILT, release=release.pk)
    return release


def archive_name(release: Release, variant: str, edition: int | None = None) -> str:
    return f"releases/{release.pk}/{variant}-{edition or release.edition}.zip"


def folder_name(release: Release, variant: str) -> str:
    return f"{release.project.slug}-{release.name}{'' if variant == 'full' else f'-{variant}'}"


def run_build(attempt: Attempt) -> dict[str, Any]:
    pk, edition = attempt.job.params["release"], attempt.job.params["edition"]
    work = settings.DATA_DIR / "work" / f"release-{pk}"
    work.parent.mkdir(parents=True, exist_ok=True)
    _clear_abandoned(work.parent)
    # A worker that has lost its lease may still be writing there.
    with FileLock(work.with_suffix(".lock")):
        release = Release.objects.select_related("project").get(pk=pk)
        if release.edition != edition:
            # An earlier attempt may have been killed just after it stored one.
            _drop_if_superseded(release, edition)
            return {"superseded": True}
        _drop_editions(release, range(1, edition))
        try:
            archives = _build_variants(attempt, release, work / str(edition))
        except (JobError, OSError):
            # No retry follows by itself, and a full disk needs its space back.
            shutil.rmtree(work, ignore_errors=True)
            raise
        finally:
            _drop_if_superseded(release, edition)
        with transaction.atomic():
            attempt.write()
            offered = Release.objects.filter(pk=pk, edition=edition).update(archives=archives)
        shutil.rmtree(work, ignore_errors=True)
    return {"release": release.name, "items": release.item_count} if offered else {"superseded": True}


def _drop_if_superseded(release: Release, edition: int) -> None:
    """A takedown cannot delete an archive that is stored after it."""
    if not Release.objects.filter(pk=release.pk, edition=edition).exists():
        _drop_editions(release, [edition])


def _drop_editions(release: Release, editions: Iterable[int]) -> None:
    for edition, variant in product(editions, release.variants):
        default_storage.delete(archive_name(release, variant, edition))


def _clear_abandoned(folder: Path) -> None:
    """What a killed worker left on this machine, when another machine finished its build."""
    building = Release.objects.filter(job__state__in=[Job.State.QUEUED, Job.State.RUNNING])
    wanted = {f"release-{pk}" for pk in building.values_list("pk", flat=True)}
    for work in folder.glob("release-*"):
        if work.is_dir() and work.name not in wanted:
            with suppress(Timeout), FileLock(work.with_suffix(".lock"), blocking=False):
                shutil.rmtree(work, ignore_errors=True)


def _build_variants(attempt: Attempt, release: Release, work: Path) -> dict[str, Any]:
    archives = dict(attempt.job.result.get("archives", {}))
    total = 100 * len(release.variants)
    for place, variant in enumerate(release.variants):

        def report(part: float, before: int = place) -> None:
            attempt.report(int(100 * (before + part)), total)

        if variant not in archives:
            archives[variant.value] = _build(release, variant, work / variant, report)
            with transaction.atomic():
                attempt.write(result={"archives": archives})
                if release.ready:
                    # The file on offer has just been replaced, and the next variant may fail.
                    same = Release.objects.filter(pk=release.pk, edition=release.edition)
                    same.update(archives=release.archives | archives)
    attempt.report(total, total)
    return archives


def _build(release: Release, variant: str, work: Path, report: Progress) -> dict[str, Any]:
    # Every command and server process imports this module, and few of them build a release.
    from exports.formats.folder import Damaged, write_folder

    about, folder, packed = contents.describe(release, variant), work / "files", work / "release.zip"
    work.mkdir(parents=True, exist_ok=True)
    try:
        with packing.packer(folder, packed, folder_name(release, variant)) as pack:
            document = write_folder(folder, about, contents.lines(release, variant), _picture, pack, report)
    except Damaged as error:
        raise JobError(
            _("The picture %s is damaged in storage. Restore it from a backup.") % _stored_as(str(error))
        ) from error
    if variant == "full" and document["sha256"] != release.sha256:
        raise JobError(_("The stored items no longer match the release's content hash. Run “verify”."))
    # Two copies on disk at a time are enough.
    shutil.rmtree(folder)
    facts = {"bytes": packed.stat().st_size, "sha256": manifest.file_hash(packed)}
    stored = _store(packed, archive_name(release, variant))
    shutil.rmtree(work)
    return {"stored": stored, **facts, "content_sha256": document["sha256"]}


def _store(packed: Path, name: str) -> str:
    if not (isinstance(default_storage, FileSystemStorage) and _move(packed, name)):
        with packed.open("rb") as file:
            default_storage.save(name, File(file))
    return name


def _move(packed: Path, name: str) -> bool:
    """This spares writing every picture twice more, unless the media are on another disk."""
    target = Path(default_storage.path(name))
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        move_durably(packed, target)
    except OSError:
        return False
    return True


def _stored_as(path: str) -> str:
    """The name under which the operator finds it, in storage and in a backup."""
    sha256, _dot, extension = Path(path).name.partition(".")
    return Image(sha256=sha256, extension=extension).storage_name


def _picture(path: str) -> bytes | Path:
    """Its place, if it is on this disk, so that it can be linked and not copied."""
    name = _stored_as(path)
    if isinstance(default_storage, FileSystemStorage) and (file := Path(default_storage.path(name))).exists():
        return file
    try:
        with default_storage.open(name) as stored:
            return bytes(stored.read())
    except FileNotFoundError as error:
        raise JobError(_("The picture %s is not in storage. Restore it from a backup.") % name) from error


def retry_build(actor: User, job: Job) -> Job | None:
    return rebuild_release(actor, current(Release.objects.all(), job)).job
