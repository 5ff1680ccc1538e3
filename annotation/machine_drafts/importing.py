"""Importing drafts that a machine made elsewhere. A row names its item by id, never by its place."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.language_tags import base_language
from annotation.core.records import ENGLISH, Record, Wording
from annotation.families.queries import ORIGINALS, TRANSLATIONS
from annotation.files import ReadOptions, Refusal, Row, read_file
from annotation.files.key_agreement import require_related
from annotation.importing import uploads
from annotation.jobs.queue import enqueue
from annotation.jobs.running import Attempt, JobError
from annotation.machine_drafts.gaps import draftable, gaps_of
from annotation.machine_drafts.outcomes import DraftsOutcome, NoDraft
from annotation.machine_drafts.storing import fill_gap
from annotation.models import Job, Project, State, User, Verb
from annotation.models.chunks import in_chunks

IMPORT_JOB = "import_drafts"


def languages_of(project: Project) -> list[str]:
    return sorted({ENGLISH, *project.locales.values_list("language", flat=True)})


def require_languages(project: Project, field: str, languages: Sequence[str]) -> None:
    if not set(languages) <= set(known := languages_of(project)):
        raise ValidationError({field: _("Choose one of: %(known)s.") % {"known": ", ".join(known)}})


def import_drafts(
    actor: User, project: Project, files: Sequence[UploadedFile], language: str, *, replace: bool = False
) -> Job:
    access.require_admin(actor, project.pk)
    require_languages(project, "language", [language])
    stored = uploads.store_uploads(files)
    with transaction.atomic():
        job = enqueue(actor, project, IMPORT_JOB, uploads=stored, language=language, replace=replace)
        record_event(actor, project, Verb.MACHINE_DRAFTS_ASKED, job=job.pk, languages=[language])
    return job


def run_import(attempt: Attempt) -> dict[str, Any]:
    """The files are not kept, since a takedown could not erase a line of them."""
    job, outcome = attempt.job, DraftsOutcome(**attempt.job.result)
    access.require_admin(job.created_by, job.project_id)
    if not job.total or job.done < job.total:
        try:
            _store(attempt, _rows(job), outcome)
        except Refusal as refusal:
            uploads.discard(job.params["uploads"])
            raise JobError(str(refusal)) from refusal
    uploads.discard(job.params["uploads"])
    return asdict(outcome)


def _rows(job: Job) -> list[Row]:
    if not all(default_storage.exists(file["stored"]) for file in job.params["uploads"]):
        raise JobError(_("This import's files are not kept here. Upload them again."))
    options = ReadOptions(language=job.params["language"], beside=False, kind=job.project.item_kind)
    rows = []
    with uploads.laid_out(job.params["uploads"]) as folder:
        for path, name in folder.tables:
            with read_file(path, options, name=name) as reading:
                rows += reading.rows
    return rows


def _store(attempt: Attempt, rows: list[Row], outcome: DraftsOutcome) -> None:
    job = attempt.job
    language, replace = job.params["language"], job.params["replace"]
    named = _named(job.project, language)
    wordings = [_wording(row.record, language) for row in rows]
    matches = [named.get(row.record.id) or named.get(row.record.external_id, {}) for row in rows]
    times = Counter(pk for match, wording in zip(matches, wordings, strict=True) if wording for pk in match)
    keys = dict(in_chunks(job.project.items.filter(ORIGINALS).values_list("pk", "draft__answer_index")))
    require_related(
        (row, keys[pk]) for row, match in zip(rows, matches, strict=True) for pk in {*match.values()}
    )
    for at in range(job.done, len(rows)):
        row, match, wording = rows[at], matches[at], wordings[at]
        # Two locales may share a language, and then one row serves both.
        is_ambiguous = len(set(match.values())) > 1 or any(times[pk] > 1 for pk in match)
        waiting = draftable(job.project_id, replace=replace).filter(pk__in=match, wanted=language)
        gaps = gaps_of(waiting) if match else []
        with transaction.atomic():
            if not (match and wording):
                outcome.count(row.place, NoDraft.LANGUAGE if match else NoDraft.UNMATCHED)
            elif is_ambiguous or not gaps:
                outcome.count(row.place, NoDraft.AMBIGUOUS if is_ambiguous else NoDraft.NOT_WAITING)
            elif row.record.answer_index not in (None, gaps[0].original.answer_index):
                outcome.count(row.place, NoDraft.KEY)
            else:
                for gap in gaps:
                    outcome.count(row.place, fill_gap(job.created_by, gap, wording, replace=replace))
            attempt.write(done=at + 1, total=len(rows), result=asdict(outcome))


def _named(project: Project, language: str) -> dict[str, dict[int, int]]:
    """Under each id by which a row may name them: the items, each with its family's id."""
    ids = ("public_id", "external_id", "original__public_id", "original__external_id")
    here = Q(locale__language=language)
    own_queue = Q(original=None, state=State.IN_TRANSLATION) & (Q() if language == ENGLISH else here)
    items = project.items.filter(Q(TRANSLATIONS, here) | own_queue).exclude(state=State.WITHDRAWN)
    named: dict[str, dict[int, int]] = defaultdict(dict)
    for pk, original, *names in in_chunks(items.values_list("pk", "original", *ids)):
        for name in filter(None, names):
            named[name][pk] = original or pk
    return named


def _wording(record: Record, language: str) -> Wording | None:
    spoken = (side for side in record.sides() if base_language(side.language) == base_language(language))
    return next((side.wording for side in spoken), None)
