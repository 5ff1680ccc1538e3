from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "review"

    def ready(self) -> None:
        from annotation.items.filters import WORK_FILTERS
        from annotation.jobs.chores import CHORES
        from annotation.people import offboarding, team
        from review.pay import adjustments, debts, ledger
        from review.reviewing.suspension import free_claims

        team.WHEN_STOPPED.append(free_claims)
        offboarding.BEFORE_ANONYMISED.append(debts.settle_debts)
        offboarding.WHEN_ANONYMISED.append(adjustments.erase_reasons)
        WORK_FILTERS.update(reviewer=ledger.reviewed_by, unpriced=ledger.unpriced_of)
        CHORES.extend(
            [
                "review.pay.ledger.price_work_everywhere",
                "review.onboarding.activation.activate_all_who_are_ready",
                "review.quality.stranded.settle_stranded_items",
            ]
        )
