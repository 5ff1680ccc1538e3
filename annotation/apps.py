from django.apps import AppConfig
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation.jobs.chores import CHORES
        from annotation.jobs.kinds import register_job
        from annotation.models import Job

        def batch_page(job: Job) -> str:
            return reverse("import", args=[job.params["batch"]])

        def list_page(job: Job) -> str:
            return reverse("import_list_outcome", args=[job.pk])

        def change_page(job: Job) -> str:
            return reverse("bulk_change_outcome", args=[job.pk])

        jobs, batches = "annotation.importing.jobs", "annotation.importing.batches"
        register_job(
            "check_import",
            f"{jobs}.check_import",
            _("Checking a file"),
            batch_page,
            retry=f"{batches}.retry_check",
        )
        register_job("import", f"{jobs}.run_import", _("Import"), batch_page, retry=f"{batches}.retry_import")
        undoing = "annotation.importing.undoing"
        register_job(
            "undo_import",
            f"{undoing}.run_undo",
            _("Undoing an import"),
            batch_page,
            retry=f"{undoing}.retry_undo",
        )
        register_job("preview_list", "annotation.importing.lists.run_list", _("Preview of a list"), list_page)
        register_job("import_list", "annotation.importing.lists.run_list", _("Import of a list"), list_page)
        register_job(
            "bulk_change", "annotation.items.bulk_job.run_bulk_change", _("Bulk change"), change_page
        )
        CHORES.append("annotation.activity.mail.send_announcements")
        CHORES.append("annotation.activity.mail.send_daily_emails")
