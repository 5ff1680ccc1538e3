from typing import Any

from django.apps import AppConfig
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class ExportsConfig(AppConfig):
    name = "exports"

    def ready(self) -> None:
        from annotation.jobs.chores import CHORES
        from annotation.jobs.kinds import Page, register_job
        from annotation.models import Job
        from annotation.signals import pre_anonymise

        def erase_name(**details: Any) -> None:
            # Every command loads this module, and few of them need the builder.
            from exports.releases import contributors

            contributors.erase_name(**details)

        pre_anonymise.connect(erase_name, weak=False)

        def list_page(name: str) -> Page:
            return lambda job: reverse(name, args=[job.project.slug])

        def release_page(job: Job) -> str:
            release = job.project.releases.get(pk=job.params["release"])
            # Loading every other page and the API would add half a second to the `release` command.
            return reverse("release", "exports.pages.urls", [job.project.slug, release.name])

        register_job(
            "export",
            "exports.exporting.run_export",
            _("Export"),
            list_page("exports"),
            retry="exports.exporting.retry_export",
        )
        register_job(
            "release",
            "exports.releases.building.run_build",
            _("Release"),
            release_page,
            retry="exports.releases.building.retry_build",
        )
        register_job(
            "freeze",
            "exports.releases.freezing_job.run_freezing",
            _("Freezing a release"),
            lambda job: reverse("new_release", args=[job.project.slug], query={"job": job.pk}),
        )
        CHORES.append("exports.releases.storing.discard_abandoned")
        register_job(
            "takedown", "exports.takedowns.taking_down.delete_files", _("Takedown"), list_page("takedowns")
        )
