from django.apps import AppConfig
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class ReviewConfig(AppConfig):
    name = "review"

    def ready(self) -> None:
        from annotation import signals
        from annotation.importing.list_kinds import LIST_KINDS, ListKind
        from annotation.items.filters import CAUSE_FILTERS, WORK_FILTERS
        from annotation.jobs.chores import CHORES
        from annotation.jobs.kinds import register_job
        from review.pay import adjustments, debts, dropped_originals, ledger
        from review.progress.queues import item_filters
        from review.reviewing.suspension import free_claims

        signals.membership_stopped.connect(free_claims)
        signals.original_dropped.connect(dropped_originals.pay_translators)
        signals.pre_anonymise.connect(debts.settle_debts)
        signals.post_anonymise.connect(adjustments.erase_reasons)
        WORK_FILTERS.update(reviewer=ledger.reviewed_by, unpriced=ledger.unpriced_of)
        CAUSE_FILTERS.update(item_filters())
        LIST_KINDS["rates"] = ListKind(_("Rates"), "review.resources.rates.RateResource", "rates")
        register_job(
            "ask_translations",
            "annotation.families.asking.run_asking",
            _("Asking for translations"),
            lambda job: reverse("translation_progress", args=[job.project.slug]),
        )
        register_job(
            "send_back",
            "review.quality.sending_back.run_sending_back",
            _("Sending a batch back"),
            lambda job: reverse("sample", args=[job.params["sample"]]),
        )
        CHORES.extend(
            [
                "annotation.families.standing.apply_rules",
                "review.assignments.giving.review_assignments",
                "review.pay.ledger.price_work_everywhere",
                "review.onboarding.activation.activate_all_who_are_ready",
                "review.quality.stranded.settle_stranded_items",
            ]
        )
