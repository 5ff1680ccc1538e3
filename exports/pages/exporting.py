from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.models import Role, State
from annotation.pages.frame import Request, errors_on, page, paginate, posted, show
from exports import exporting


class ExportForm(forms.Form):
    state = forms.ChoiceField(label=_("Items"), choices=exporting.STATES, initial=State.APPROVED)
    format = forms.ChoiceField(label=_("Format"), choices=exporting.FORMATS)


@page("GET", "POST")
def exports_page(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require(Role.ADMIN)
    form = ExportForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            exporting.start_export(request.user, member.project, **form.cleaned_data)
            return redirect("exports", slug)
    rows = paginate(request, exporting.exports(member))
    return show(request, member, "exports/list.html", form=form, rows=rows, states=exporting.STATES)
