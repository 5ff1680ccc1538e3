"""Who has agreed that their work may be published under the project's licence."""

from django.db.models import Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from annotation.models import OnboardingPlan, Step, StepRecord


def settled_licences(project_id: int) -> QuerySet[StepRecord]:
    """Agreements to the licence now in force, and admins' waivers."""
    chosen = OnboardingPlan.objects.filter(project=project_id).values("licence")
    in_force = Coalesce(Subquery(chosen), Value(OnboardingPlan().licence))
    records = StepRecord.objects.filter(project=project_id, step=Step.LICENCE)
    return records.filter(Q(waived=True) | Q(detail=in_force))
