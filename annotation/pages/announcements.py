"""The list of announcements, and one with its readers."""

from django import forms
from django.conf import settings
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.activity import announcements
from annotation.items.changes import MAX_NOTE
from annotation.models.projects import PROJECT_ROLES
from annotation.pages.forms import LocaleField, LongText, offer_locales
from annotation.pages.frame import Request, errors_on, page, paginate, posted, show


class AnnouncementForm(forms.Form):
    text = LongText(label=_("Announcement"), rows=5, max_length=MAX_NOTE)

    def __init__(self, data: QueryDict | None, member: access.Member) -> None:
        super().__init__(data)
        everywhere = {"required": False, "empty_label": _("Every country")} if member.is_admin else {}
        self.fields["locale"] = LocaleField(**everywhere)
        offer_locales(self, member.managed_locales())
        roles = (role for role in member.project.roles if member.is_admin or role not in PROJECT_ROLES)
        choices = [("", _("Every role")), *((role.value, role.label) for role in roles)]
        self.fields["role"] = forms.ChoiceField(label=_("Role"), required=False, choices=choices)


@page("GET", "POST")
def announcement_list(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug)
    if request.method == "POST":
        member.require_manager()
    form = AnnouncementForm(posted(request), member)
    if form.is_valid():
        with errors_on(form):
            sent = announcements.send_announcement(request.user, member.project, **form.cleaned_data)
            return redirect(announcements.page_of(sent))
    rows = paginate(request, announcements.announcements(member))
    return show(request, member, "announcements/list.html", form=form, rows=rows, mails=settings.SENDS_MAIL)


@page("GET")
def announcement_page(request: Request, slug: str, pk: int) -> HttpResponse:
    member = access.enter(request.user, slug)
    found = announcements.announcements(member)
    announcements.mark_read(member, get_object_or_404(found, pk=pk))
    shown = found.get(pk=pk)
    readers = announcements.recipients(member, shown)
    return show(request, member, "announcements/detail.html", announcement=shown, readers=readers)
