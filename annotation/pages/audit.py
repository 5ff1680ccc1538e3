"""The audit log."""

from django.http import HttpResponse

from annotation import access
from annotation.activity import audit_log
from annotation.pages.frame import Request, page, paginate, show


@page("GET")
def event_list(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug)
    form = audit_log.AuditFilter(member, request.GET)
    form.offer_verbs()
    rows = paginate(request, form.events() if form.is_valid() else [])
    lines = list(audit_log.lines(member.project, rows))
    return show(request, member, "settings/audit.html", form=form, rows=rows, lines=lines)
