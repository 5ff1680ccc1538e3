"""Entering the demo in one click."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.pages.signing_in import admit
from nrityam.demo.entrance import open_roles


@never_cache
@require_POST
def enter_demo(request: HttpRequest) -> HttpResponse:
    if not (held := open_roles(request).get(request.POST.get("role", ""))):
        messages.warning(request, _("This needs a username and a password now."))
        return redirect("login")
    return admit(request, held.user)
