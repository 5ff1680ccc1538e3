from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "review"

    def ready(self) -> None:
        from annotation import leaving, team
        from annotation.items.filters import WORK_FILTERS
        from annotation.jobs.chores import CHORES
        from review.pay import adjustments, debts, ledger
        from review.suspension import free_claims

        team.WHEN_STOPPED.append(free_claims)
        leaving.BEFORE_ANONYMISED.append(debts.settle_debts)
        leaving.WHEN_ANONYMISED.append(adjustments.erase_reasons)
        WORK_FILTERS.update(reviewer=ledger.reviewed_by, unpriced=ledger.unpriced_of)
        CHORES.extend(
            [
                "review.pay.ledger.price_work_everywhere",
                "review.onboarding.activation.activate_all_who_are_ready",
                "review.quality.stranded.settle_stranded_items",
            ]
        )
