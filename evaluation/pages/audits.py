"""Opening and closing a release's audit."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from annotation.pages.frame import Request, page
from evaluation import access
from evaluation.audit import opening
from evaluation.audit.models import Audit


@page("POST")
def open_audit(request: Request, slug: str, name: str) -> HttpResponse:
    member, release = access.release(request.user, slug, name)
    others = Audit.objects.filter(release__project=member.project, closed=False).exclude(release=release)
    earlier = list(others.values_list("release__name", flat=True))
    if not opening.start_opening(request.user, release):
        messages.success(request, _("The audit is open."))
    for other in earlier:
        messages.info(
            request, _("That of %s is closed, since a project has one audit open at a time.") % other
        )
    return redirect("audit_results", slug, name)


@page("POST")
def close_audit(request: Request, slug: str, name: str) -> HttpResponse:
    release = access.release(request.user, slug, name)[1]
    opening.close_audit(request.user, get_object_or_404(Audit, release=release))
    messages.success(request, _("The audit is closed. Its verdicts stand, and it can be continued."))
    return redirect("audit_results", slug, name)
