"""Every table and figure in one ZIP. Drawing them takes too long for a request, so a job does."""

import hashlib
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.http import FileResponse
from django.utils.translation import gettext as _

from annotation.access import Member, jobs
from annotation.core.errors import Conflict
from annotation.jobs.queue import enqueue
from annotation.jobs.running import Attempt
from annotation.models import Job, User
from evaluation import access
from evaluation.results import files, languages, section_tables, sections
from evaluation.results.answers import Results
from evaluation.results.facets import Cut, Facets
from exports.models import Release

KIND = "results_archive"
Entry = tuple[str, Callable[[], bytes]]


@transaction.atomic
def start_archive(actor: User, results: Results) -> Job:
    release = results.release
    access.require_keys(access.evaluator(actor, release.project_id), release)
    if not sections.contestants(results):
        raise Conflict(_("No model has answered this release yet."))
    return enqueue(actor, release.project, KIND, release=release.pk, errata=results.corrected)


def current_archive(member: Member, results: Results) -> Job | None:
    """The reader's latest job, unless the results have changed since it was done."""
    own = jobs(member).filter(kind=KIND, created_by=member.user)
    job = own.filter(params__release=results.release.pk, params__errata=results.corrected).first()
    if job and job.state == Job.State.DONE:
        fresh = job.result["digest"] == _digest(results) and default_storage.exists(_storage_name(job))
        return job if fresh else None
    return job


def download_archive(member: Member, results: Results) -> FileResponse:
    job = current_archive(member, results)
    if not job or job.state != Job.State.DONE:
        raise Conflict(_("No ZIP of the results as they are now is ready. Make one first."))
    name = f"{member.project.slug}-{results.release.name}-results{'-errata' * results.corrected}.zip"
    return FileResponse(default_storage.open(_storage_name(job)), as_attachment=True, filename=name)


def write_archive(attempt: Attempt) -> dict[str, Any]:
    params = attempt.job.params
    results = Results(Release.objects.get(pk=params["release"]), params["errata"])
    digest, notes = _digest(results), _notes(results)
    entries = [entry for each in results.by_format() for entry in _entries(each)]
    with tempfile.TemporaryFile() as packed:
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for done, (name, make) in enumerate(entries, 1):
                try:
                    archive.writestr(name, make())
                except ValidationError as error:
                    notes.append(f"{name}: {error.messages[0]}")
                attempt.report(done, len(entries))
            archive.writestr("README.txt", "\n".join(notes) + "\n")
        default_storage.save(_storage_name(attempt.job), File(packed))
    return {"digest": digest, "files": len(archive.namelist())}


def _storage_name(job: Job) -> str:
    """Each replaces its reader's last one, so that they do not pile up."""
    return f"results/{job.params['release']}-{job.created_by_id}{'-errata' * job.params['errata']}.zip"


def _digest(results: Results) -> str:
    return hashlib.sha256(results.fingerprint.encode()).hexdigest()


def _notes(results: Results) -> list[str]:
    release = results.release
    return [
        f"{release.facts['title']} {release.name}",
        _("Content hash: %(hash)s") % {"hash": release.sha256},
        _("Scored with errata applied.") if results.corrected else _("Scored as released."),
        _("Rates are fractions in CSV, and percentages in LaTeX and in figures. Intervals are 95%."),
        "",
    ]


def _entries(results: Results) -> Iterator[Entry]:
    modalities = [board.modality for board in sections.boards(results)]
    prefix = f"{results.format.code}-" * results.names_format
    for cut in _cuts(Facets(results), modalities):
        for file in files.FILES:
            kind = file.partition(".")[0]
            if kind != "leaderboard" and not (kind == "bars" and cut.within):
                folder = "tables" if kind == "table" else "figures"
                name = f"{folder}/{files.file_name(results, file, cut)}"
                yield name, partial(files.results_file, results, file, cut)
    for modality in modalities:
        for kind, table in section_tables.tables(results, modality).items():
            for file in (f"{kind}.csv", f"{kind}.tex") if table.rows else ():
                name = f"tables/{prefix}{modality}-{'errata-' * results.corrected}{file}"
                yield name, partial(files.rendered, results, table, file)


def _cuts(facets: Facets, modalities: list[str]) -> Iterator[Cut]:
    """A facet with one value would only repeat the leaderboard."""
    for modality in modalities:
        yield from (Cut(by, modality) for by in dict.fromkeys(["language", *facets.varied]))
        if {"question_type", "language"} <= set(facets.varied):
            yield Cut("question_type", modality, "language")
        if facets.results.release.has_translations:
            yield languages.country_cut(modality)
    if len(modalities) > 1:
        yield Cut("modality")
