from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import translation

from annotation.core import catalogues
from annotation.pages import languages
from nrityam.localisation.english import serves_english


class ChooseLanguage:
    """The person's language or, before they sign in, their browser's. The API has only English."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/api/"):
            return self.get_response(request)
        try:
            _speak_to_reader(request)
            return self.get_response(request)
        finally:
            # The thread will serve someone else next.
            translation.deactivate()

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *arguments: Any) -> None:
        if request.resolver_match and serves_english(request.resolver_match.url_name, view):
            translation.deactivate()
            languages.offer_menu(request, {})

    def process_exception(self, request: HttpRequest, exception: Exception) -> None:
        """Whoever is turned away from an English page may not read English."""
        if isinstance(exception, PermissionDenied | Http404) and not request.path.startswith("/api/"):
            _speak_to_reader(request)


def _speak_to_reader(request: HttpRequest) -> None:
    if request.user.is_authenticated:
        translation.activate(catalogues.ready(request.user.language))
    else:
        languages.speak_to_visitor(request)
