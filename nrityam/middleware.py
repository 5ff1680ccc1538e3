"""Limits on the size of a request, and compression of the reply."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils.translation import gettext as _

from annotation.pages.problems import problem


def body_limit(route: str | None) -> int:
    return int(settings.UPLOAD_LIMITS.get(route or "") or settings.DATA_UPLOAD_MAX_MEMORY_SIZE)


class LimitBodies:
    """Only routes that take files take large bodies, and not from strangers."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        length = request.META.get("CONTENT_LENGTH") or ""
        limit = body_limit(request.resolver_match.url_name if request.resolver_match else None)
        if not length.isdecimal() or int(length) <= body_limit(None):
            return None
        if int(length) > limit:
            detail = _("The request is over %(limit)s MB.") % {"limit": f"{limit / 2**20:,g}"}
            return problem(request, 413, _("Too large"), detail)
        # The API asks who is there before it reads a body. A page's CSRF check would read it first.
        if not request.path.startswith("/api/") and not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        return None


class CompressText(GZipMiddleware):
    """Pages and JSON shrink fivefold. Pictures and archives do not, and would lose their stated length."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        return response if response.streaming else super().process_response(request, response)
