from typing import Any

from django.apps import AppConfig
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


def _run_page(job: Any) -> str:
    return reverse("run", args=[job.params["run"]])


class EvaluationConfig(AppConfig):
    name = "evaluation"

    def ready(self) -> None:
        from annotation.jobs.kinds import register_job
        from evaluation.baseline.stage import HumanBaseline
        from evaluation.runs import erasing
        from exports.erasers import ERASERS
        from review.stages import STAGES

        STAGES[HumanBaseline.name] = HumanBaseline()
        ERASERS.append(erasing.erase_predictions)
        retry = "evaluation.runs.retrying.retry_run"
        register_job("run", "evaluation.runs.jobs.lead_run", _("A model's run"), _run_page, retry=retry)
        register_job("run_shard", "evaluation.runs.jobs.work_on_shard", _("Part of a model's run"), _run_page)
