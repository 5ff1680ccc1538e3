"""Calling an item what its project calls it.

Messages are written about questions. For a kind with another noun, English has a variant whose
catalogue puts that noun in their place. It acts before a message is filled in, so never on users' text.
"""

import functools
import re
from collections.abc import Callable
from contextvars import ContextVar
from gettext import NullTranslations

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.translation import trans_real

from annotation.core.kinds import MULTIPLE_CHOICE, Kind

# Not a placeholder or a field's name, and not where the other kind is meant.
_NOUN = re.compile(r"(?<![(`])(?<!ultiple-choice )\b[Qq]uestion(?=s?\b)")
_in_request = ContextVar("in_request", default=False)


class Renaming(NullTranslations):
    def __init__(self, noun: str) -> None:
        super().__init__()
        self.nouns = {"question": noun, "Question": noun.capitalize()}

    def gettext(self, message: str) -> str:
        return _NOUN.sub(lambda found: self.nouns[found[0]], message)

    def ngettext(self, singular: str, plural: str, n: int) -> str:
        return self.gettext(singular if n == 1 else plural)


@functools.cache
def _language(noun: str) -> str:
    if noun == MULTIPLE_CHOICE.noun:
        return settings.LANGUAGE_CODE
    code = f"en-x-{noun}"
    trans_real.translation(code).add_fallback(Renaming(noun))
    return code


def speaking_of(kind: Kind) -> translation.override:
    """A `with` block, for text that is made outside a request."""
    return translation.override(_language(kind.noun))


def speak_of(kind: Kind) -> None:
    """Until the request ends. A job or a command has no such end, so there it does nothing."""
    if _in_request.get() and translation.get_language() != (language := _language(kind.noun)):
        translation.activate(language)


class NounMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        outside = _in_request.set(True)
        try:
            return self.get_response(request)
        finally:
            _in_request.reset(outside)
            translation.deactivate()
