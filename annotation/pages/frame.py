"""What every page shares."""

import functools
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Concatenate, ParamSpec, cast

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from django_htmx.middleware import HtmxDetails

from annotation import access
from annotation.core.errors import Blocked, Conflict
from annotation.core.outages import Outage, describe_outage
from annotation.files import Refusal
from annotation.models import User

logger = logging.getLogger(__name__)
P = ParamSpec("P")
PAGE_SIZE = 30
COUNTED_MATCHES = 500


class Request(HttpRequest):
    user: User
    htmx: HtmxDetails


View = Callable[Concatenate[Request, P], HttpResponseBase]


def page(*methods: str) -> Callable[[View[P]], Callable[..., HttpResponseBase]]:
    """A view for someone who is signed in."""

    def decorate(view: View[P]) -> Callable[..., HttpResponseBase]:
        guarded = require_http_methods([*methods, "HEAD"] if "GET" in methods else list(methods))(view)
        return functools.wraps(view)(never_cache(login_required(cast(Any, guarded))))

    return decorate


def show(request: HttpRequest, member: access.Member | None, template: str, **context: Any) -> HttpResponse:
    """A form with errors makes it a 400."""
    failed = any(
        isinstance(value, BaseForm) and value.is_bound and value.errors for value in context.values()
    )
    context |= {"member": member, "project": member and member.project}
    return render(request, template, context, status=400 if failed else 200)


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def next_page(request: HttpRequest) -> str:
    """Where the form or the address says to go on to, if that is on this site."""
    onward = request.POST.get("next") or request.GET.get("next", "")
    return onward if url_has_allowed_host_and_scheme(onward, request.get_host(), request.is_secure()) else ""


def paginate(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page[Any]:
    paginator, number = Paginator(rows, size), request.GET.get("page")
    if number not in (None, "1"):
        return paginator.get_page(number)
    first = list(rows[:size])
    # Rows that do not fill a page need no count.
    return Paginator(first, size).page(1) if len(first) < size else Page(first, 1, paginator)


class SearchPages(Paginator[Any]):
    """`more_than` is 0 if every match was counted."""

    def __init__(self, ids: list[int], counted: int) -> None:
        super().__init__(ids, PAGE_SIZE)
        self.more_than = counted if len(ids) > counted else 0


def paginate_search(
    request: HttpRequest, matches: QuerySet[Any], load: Callable[[list[int]], list[Any]]
) -> Page[Any]:
    """A search has to read each text, so the one reading both counts and picks, and stops at plenty."""
    asked = re.fullmatch("[1-9][0-9]{0,8}", request.GET.get("page", ""))
    number = int(asked[0]) if asked else 1
    counted = max(COUNTED_MATCHES, number * PAGE_SIZE)
    found = SearchPages(list(matches.values_list("pk", flat=True)[: counted + 1]), counted).get_page(number)
    found.object_list = load(list(found))
    return found


@contextmanager
def errors_on(form: BaseForm) -> Iterator[None]:
    """Put a rule's refusal beside the field that it names, so that what was typed stays."""
    try:
        yield
    except ValidationError as error:
        by_field = error.message_dict if hasattr(error, "error_dict") else {"": error.messages}
        for name, messages in by_field.items():
            for message in messages:
                form.add_error(name if name in form.fields else None, message)
    except (Conflict, Blocked, Refusal) as refusal:
        form.add_error(None, str(refusal))
    except OSError as error:
        logger.exception("A form's file could not be stored")
        form.add_error(None, cast(Outage, describe_outage(error)).told)
