from datetime import timedelta

from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation.core.outages import disk_is_full
from annotation.jobs import health
from annotation.models import Job


@never_cache
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """Only the database can fail it, since people can work without the rest. It is public: counts only."""
    disk = "full" if disk_is_full() else "ok"
    try:
        found = health.survey()
        recent = Job.objects.filter(finished_at__gt=timezone.now() - timedelta(days=1))
        failed = health.unmended(recent).count()
    except Error:
        return JsonResponse({"status": "failing", "database": "unreachable", "disk": disk}, status=503)
    return JsonResponse(
        {
            "status": "ok" if found.ok else "degraded",
            "database": "ok",
            "disk": disk,
            "broker": found.broker,
            "workers": {duty.name: len(duty.alive) for duty in found.duties},
            "jobs": {"waiting": sum(duty.waiting for duty in found.duties), "failed_last_day": failed},
        }
    )
