"""Entering the demo in one click."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.pages.signing_in import admit
from nrityam.demo.entrance import open_roles


@never_cache
@require_POST
def enter_demo(request: HttpRequest) -> HttpResponse:
    if not (held := open_roles(request).get(request.POST.get("role", ""))):
        raise Http404
    return admit(request, held.user)
