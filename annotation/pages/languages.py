"""Choosing the interface's language."""

from typing import Any, cast

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils import translation
from django.utils.translation.trans_real import parse_accept_lang_header

from annotation.core import catalogues
from annotation.pages.frame import Request, next_page, page, show
from annotation.people import accounts


def picked(request: HttpRequest) -> str:
    """A visitor's choice is in the address. In a cookie, it would pass to the next user of the computer."""
    tag = request.GET.get("language", "")
    return tag if tag in catalogues.offered() else ""


def speak_to_visitor(request: HttpRequest, likely: str = "") -> str:
    """Activates, and returns, the language of a page that is read before signing in."""
    accepted = (
        tag for tag, weight in parse_accept_lang_header(request.headers.get("Accept-Language", "")) if weight
    )
    tag = catalogues.ready(picked(request) or likely or catalogues.nearest(accepted))
    translation.activate(tag)
    offer_menu(request, catalogues.offered())
    return tag


def offer_menu(request: HttpRequest, languages: dict[str, str]) -> None:
    """The names that the foot of the page lists."""
    cast(Any, request).language_menu = languages


@page("GET", "POST")
def language_page(request: Request) -> HttpResponse:
    if request.method == "POST":
        accounts.choose_language(request.user, request.POST.get("language", ""))
        return HttpResponseRedirect(next_page(request) or reverse("start"))
    return show(
        request,
        None,
        "languages/choose.html",
        languages=catalogues.offered(),
        chosen=catalogues.ready(request.user.language),
        next=next_page(request),
    )
