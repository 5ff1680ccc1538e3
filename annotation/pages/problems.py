"""Turning refusals into pages, or into JSON for scripts."""

import sys
from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import RequestDataTooBig, TooManyFilesSent, ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import is_valid_path, reverse
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from annotation.core.errors import Blocked, Conflict
from annotation.core.outages import describe_outage
from annotation.core.stored_messages import reworded


def wants_json(request: HttpRequest) -> bool:
    return request.path.startswith("/api/") or request.headers.get("Accept") == "application/json"


def problem(request: HttpRequest, status: int, title: str, detail: str) -> HttpResponse:
    if wants_json(request):
        return JsonResponse({"detail": detail}, status=status)
    return render(request, "problem.html", {"title": title, "detail": detail}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return _too_large(request)
    if isinstance(exception, TooManyFilesSent):
        detail = _("Send at most %(limit)d files at once, or put them in a ZIP.")
        return problem(
            request, 400, _("Too many files"), detail % {"limit": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
        )
    detail = _("The request could not be read. If this address is new, the operator must set NRITYAM_URL.")
    return problem(request, 400, _("That did not work"), detail)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = reworded(str(exception)) or _("You may not do that.")
    return problem(request, 403, _("Not for your role"), detail)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Django would redirect with a 301, which clients follow as a GET that seems to have succeeded.
    if (
        request.method not in ("GET", "HEAD")
        and not request.path.endswith("/")
        and is_valid_path(f"{request.path}/")
    ):
        return problem(request, 400, _("That did not work"), _("End the address with a slash."))
    return problem(request, 404, _("Not found"), _("This does not exist, or it is not shared with you."))


def server_error(request: HttpRequest) -> HttpResponse:
    """Django has logged the exception, and calls this while handling it."""
    status, detail = 500, _("Something went wrong on the server. Go back and try again.")
    if outage := describe_outage(sys.exception()):
        status, detail = outage.status, outage.told
    if wants_json(request):
        return JsonResponse({"detail": detail}, status=status)
    # No request context: it would query a database that may be the cause.
    page = render_to_string("problem.html", {"title": _("Sorry"), "detail": detail})
    return HttpResponse(page, status=status)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = _("You signed in again since this page was opened. Go back, reload it and send it again.")
    return problem(request, 403, _("This page was out of date"), detail)


def _too_large(request: HttpRequest) -> HttpResponse:
    limit = (settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0) / 2**20
    return problem(request, 413, _("Too large"), _("The request is over %(limit).1f MB.") % {"limit": limit})


class ProblemMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # PostgreSQL cannot even compare text that holds a NUL.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return problem(request, 400, _("That did not work"), _("The address holds a NUL character."))
        length = request.META.get("CONTENT_LENGTH") or ""
        is_upload = request.content_type == "multipart/form-data"
        if not is_upload and length.isdecimal() and int(length) > (settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0):
            return _too_large(request)
        response = self.get_response(request)
        if response.status_code == 302 and response["Location"].startswith(f"{reverse('login')}?"):
            return self._signed_out(request, response)
        return response

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, Conflict):
            title = getattr(exception, "title", _("Things have moved on"))
            return problem(request, 409, str(title), str(exception))
        if isinstance(exception, Blocked):
            return problem(request, 400, _("This needs mending first"), str(exception))
        if isinstance(exception, ValidationError):
            return problem(request, 400, _("That did not work"), " ".join(exception.messages))
        return None

    def _signed_out(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """After signing in, come back to the page that held the form: its target takes only POST."""
        if wants_json(request):
            return JsonResponse({"detail": _("You have been signed out.")}, status=401)
        if request.method == "POST" or request.headers.get("HX-Request"):
            came_from = urlsplit(request.headers.get("Referer", "/"))._replace(scheme="", netloc="")
            response = redirect_to_login(came_from.geturl())
        return (
            HttpResponseClientRedirect(response["Location"])
            if request.headers.get("HX-Request")
            else response
        )
