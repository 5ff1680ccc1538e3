"""The rules' refusals as API replies."""

from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework.exceptions import Throttled
from rest_framework.renderers import JSONRenderer
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotation.core.errors import Blocked, Conflict
from annotation.files import Refusal
from annotation.people.login_throttle import TooManyGuesses


class AsciiRenderer(JSONRenderer):
    ensure_ascii = True


class Renderer(JSONRenderer):
    def render(self, *args: Any, **kwargs: Any) -> bytes:
        try:
            return super().render(*args, **kwargs)
        except UnicodeEncodeError:
            # A refusal may quote a lone surrogate from the request, which only an escape can carry.
            return AsciiRenderer().render(*args, **kwargs)


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, ValidationError):
        fields = error.message_dict if hasattr(error, "error_dict") else {NON_FIELD_ERRORS: error.messages}
        return Response(
            {"non_field_errors" if k == NON_FIELD_ERRORS else k: v for k, v in fields.items()}, 400
        )
    if isinstance(error, Blocked):
        return Response(
            {"detail": str(error), "findings": [finding.as_dict() for finding in error.findings]}, 400
        )
    if isinstance(error, Refusal):
        return Response({"detail": str(error)}, 400)
    if isinstance(error, Conflict):
        return Response({"detail": str(error)}, 409)
    if isinstance(error, RecursionError):
        return Response({"detail": _("The JSON is nested too deeply.")}, 400)
    if isinstance(error, Http404):
        # One wording, so that a reply never tells a hidden thing from a missing one.
        return Response({"detail": _("This does not exist, or it is not shared with you.")}, 404)
    if isinstance(error, TooManyGuesses):
        error = Throttled(error.seconds, str(error))
    return exception_handler(error, context)
