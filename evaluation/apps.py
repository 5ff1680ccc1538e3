from typing import Any

from django.apps import AppConfig
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


def _run_page(job: Any) -> str:
    from evaluation.judging.models import Judging

    run = job.params["run"]
    if judging := Judging.objects.filter(Q(run=run) | Q(judges__run=run)).first():
        if not judging.grades:
            return reverse("judging", args=[judging.pk])
        if judging.run_id != run:
            return reverse("grading", args=[job.project.slug, judging.release.name])
    return reverse("run", args=[run])


def _downloads_page(job: Any) -> str:
    release = job.project.releases.get(pk=job.params["release"])
    query = {"errata": "true"} if job.params["errata"] else None
    return reverse("results_downloads", args=[job.project.slug, release.name], query=query)


def _audit_page(job: Any) -> str:
    return reverse(
        "audit_results", args=[job.project.slug, job.project.releases.get(pk=job.params["release"])]
    )


def _import_page(job: Any) -> str:
    return reverse("imported_predictions", args=[job.pk])


def _drafts_page(job: Any) -> str:
    return reverse("machine_drafts_outcome", args=[job.pk])


class EvaluationConfig(AppConfig):
    name = "evaluation"

    def ready(self) -> None:
        from annotation.jobs.chores import CHORES
        from annotation.jobs.kinds import register_job
        from evaluation.audit.checking import SpotCheckWithAudits
        from evaluation.audit.disputes import AdjudicationWithAudits
        from evaluation.audit.stage import AuditStage
        from evaluation.baseline.stage import HumanBaseline
        from evaluation.judging.erasing import erase_notes
        from evaluation.judging.stage import ReplyRating
        from evaluation.runs import erasing
        from exports.signals import post_takedown
        from review.stages import STAGES

        STAGES[AdjudicationWithAudits.name] = AdjudicationWithAudits()
        STAGES[SpotCheckWithAudits.name] = SpotCheckWithAudits()
        STAGES[AuditStage.name] = AuditStage()
        CHORES.append("evaluation.results.preparing.prepare_all_results")
        CHORES.append("evaluation.audit.ordering.hear_new_runs_everywhere")
        CHORES.append("evaluation.audit.settling.settle_by_lowered_quorums")
        STAGES[HumanBaseline.name] = HumanBaseline()
        STAGES[ReplyRating.name] = ReplyRating()
        post_takedown.connect(erasing.erase_predictions)
        post_takedown.connect(erase_notes)
        retry = "evaluation.runs.starting.retry_run"
        register_job("run", "evaluation.runs.jobs.lead_run", _("A model's run"), _run_page, retry=retry)
        register_job("run_shard", "evaluation.runs.jobs.work_on_shard", _("Part of a model's run"), _run_page)
        register_job("open_audit", "evaluation.audit.opening.run_opening", _("Opening an audit"), _audit_page)
        archiving = "evaluation.results.archive.write_archive"
        register_job("results_archive", archiving, _("ZIP of the results"), _downloads_page)
        reading = "evaluation.external.uploading.read_upload"
        register_job("preview_predictions", reading, _("Check of a model's answers"), _import_page)
        register_job("import_predictions", reading, _("Import of a model's answers"), _import_page)
        register_job(
            "machine_drafts",
            "evaluation.drafting.job.make_drafts",
            _("Machine drafts"),
            _drafts_page,
            retry="evaluation.drafting.asking.retry_drafts",
        )
        importer = "annotation.machine_drafts.importing.run_import"
        register_job("import_drafts", importer, _("Import of machine drafts"), _drafts_page)
