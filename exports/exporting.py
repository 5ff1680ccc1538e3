"""Exporting a project's items as they are now."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import access
from annotation.activity.events import record_event
from annotation.core.answer_formats import CHOICE, Format, formats_in
from annotation.core.cells import cells_of, fingerprint
from annotation.core.errors import Conflict
from annotation.core.records import FINGERPRINT, TRANSLATION_LOCALE, Record
from annotation.families.queries import IN_STEP, TRANSLATIONS
from annotation.files import write_records
from annotation.jobs.queue import enqueue
from annotation.jobs.running import Attempt, Watcher
from annotation.models import Image, Item, Job, Phase, Project, Role, State, User, Verb
from exports.current_items import current_records, extra_headers
from review.models import Flag
from review.quality.sensitivity import in_flagged_family, uncleared

KIND = "export"
EVERY_STATE = "all"
FORMATS = {
    "jsonl": gettext_lazy("JSON Lines"),
    "csv": gettext_lazy("CSV"),
    "xlsx": gettext_lazy("Excel workbook"),
    "zip": gettext_lazy("ZIP: JSON Lines with the pictures"),
}
STATES = {**dict(State.choices), EVERY_STATE: gettext_lazy("Every state")}


@transaction.atomic
def start_export(actor: User, project: Project, format: str, state: str = State.APPROVED) -> Job:
    authorise_export(actor, project, format, state)
    return enqueue(actor, project, KIND, format=format, state=str(state))


def authorise_export(actor: User, project: Project, format: str, state: str) -> None:
    """Every export begins here, by job or by command, and so is in the audit log."""
    _require_unsealed(access.require_admin(actor, project.pk))
    if format not in FORMATS:
        raise ValidationError({"format": _("Choose one of: %(known)s.") % {"known": ", ".join(FORMATS)}})
    if state not in STATES:
        raise ValidationError({"state": _("Choose one of: %(known)s.") % {"known": ", ".join(STATES)}})
    record_event(actor, project, Verb.EXPORT_STARTED, format=format, state=str(state))


def _require_unsealed(member: access.Member) -> None:
    if access.sealed_from(member).exists():
        raise Conflict(_("An export would show you keys that an open spot check will ask you for."))


def exports(member: access.Member) -> QuerySet[Job]:
    return access.jobs(member.require(Role.ADMIN)).filter(kind=KIND)


def finished_export(actor: User, pk: int) -> Job:
    member, job = access.job(actor, pk)
    if not exports(member).filter(pk=pk, state=Job.State.DONE).exists():
        raise Http404
    _require_unsealed(member)
    return job


def storage_name(job: Job) -> str:
    return f"exports/{job.pk}.{job.params['format']}"


def write_export(project: Project, state: str, path: Path, format: str, report: Watcher) -> dict[str, int]:
    """Returns how many `items` were written, and how many were left out as `flagged`."""
    items, flagged = Item.objects.filter(project=project, phase=Phase.MAIN), 0
    if state != EVERY_STATE:
        # A translation is approved only as long as it follows an approved original.
        items = items.filter(IN_STEP if state == State.APPROVED else Q(), state=state)
        waiting = uncleared(items.filter(pk__in=Flag.objects.values("item")), project)
        ids = items.filter(Q(pk__in=waiting.values("pk")) | in_flagged_family(project)).values("pk")
        # Each later query would take longer to compile with these subqueries than to run.
        if flagged := ids.count():
            items = items.exclude(pk__in=ids)
    records = _reporting(current_records(items), items.count(), report)
    if format == "zip":
        count = _write_zip(records, path, project)
    else:
        own = [] if format == "jsonl" else _own_columns(project, items)
        formats = _formats(project, items)
        count = write_records(records, path, format, project.option_count, project.item_kind, own, formats)
    return {"items": count, "flagged": flagged}


def _formats(project: Project, items: QuerySet[Item]) -> list[Format]:
    """Those that get columns: the items' own, and those that someone may add rows of."""
    codes = {*project.formats, *items.order_by().values_list("format", flat=True).distinct()}
    is_plain = codes == {CHOICE.code} and len(project.option_counts) == 1
    return [] if is_plain or not project.item_kind.has_key else formats_in({"formats": codes})


def _own_columns(project: Project, items: QuerySet[Item]) -> list[str]:
    """A column for each tag and each extra value, since nobody can edit JSON in a spreadsheet."""
    axes = project.axes.exclude(code__in=project.item_kind.axes).values_list("code", flat=True)
    extra = extra_headers(items)
    family = ["original_id", TRANSLATION_LOCALE] if items.filter(TRANSLATIONS).exists() else []
    return [
        *family,
        *(f"tags.{code}" for code in axes),
        *(f"extra.{header}" for header in extra),
        FINGERPRINT,
    ]


def run_export(attempt: Attempt) -> dict[str, Any]:
    job = attempt.job
    format, state = job.params["format"], job.params["state"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"items.{format}")
        counts = write_export(job.project, state, path, format, attempt.report)
        with path.open("rb") as file:
            default_storage.save(storage_name(job), File(file))
        name = f"{job.project.slug}-{state}-{job.created_at:%Y-%m-%d}.{format}"
        return {**counts, "name": name, "bytes": path.stat().st_size}


def _reporting(records: Iterator[Record], total: int, report: Watcher) -> Iterator[Record]:
    for done, record in enumerate(records, 1):
        record.fingerprint = fingerprint(cells_of(record))
        yield record
        report(done, max(done, total))


def _write_zip(records: Iterator[Record], path: Path, project: Project) -> int:
    named: set[str] = set()

    def noting() -> Iterator[Record]:
        for record in records:
            named.add(Path(record.image).stem)
            yield record

    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(path, "w") as archive:
        count = write_records(noting(), Path(folder, "items.jsonl"), "jsonl", project.option_count)
        archive.write(Path(folder, "items.jsonl"), "items.jsonl", zipfile.ZIP_DEFLATED)
        for image in Image.objects.in_bulk(sorted(named), field_name="sha256").values():
            with (
                default_storage.open(image.storage_name) as file,
                archive.open(f"images/{image.file_name}", "w") as copy,
            ):
                shutil.copyfileobj(file, copy)
    return count


def retry_export(actor: User, job: Job) -> Job:
    return start_export(actor, job.project, job.params["format"], job.params["state"])
