"""The API's rate limit for each person."""

from typing import Any

from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from rest_framework.request import Request
from rest_framework.throttling import UserRateThrottle


class RateLimit(UserRateThrottle):
    # In this process's memory. The default cache may be Redis, and no request should wait for that.
    cache = LocMemCache("api-rate", {})

    def get_rate(self) -> str | None:
        return f"{settings.API_REQUESTS_A_MINUTE}/minute" if settings.API_REQUESTS_A_MINUTE else None

    def get_cache_key(self, request: Request, view: Any) -> str | None:
        return super().get_cache_key(request, view) if request.user.is_authenticated else None
