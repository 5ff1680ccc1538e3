"""A person's notices."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation import access
from annotation.activity import notices
from annotation.pages.frame import Request, page, paginate, posted, show


class ReadForm(forms.Form):
    open = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    up_to = forms.IntegerField(required=False, min_value=1, max_value=2**62)


@page("GET", "POST")
def notice_list(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug)
    form = ReadForm(posted(request))
    if form.is_valid():
        if pk := form.cleaned_data["open"]:
            notices.mark_read(member, ids=[pk])
            return redirect(get_object_or_404(notices.notices(member), pk=pk).path)
        notices.mark_read(member, up_to=form.cleaned_data["up_to"])
        return redirect("notices", slug)
    rows = paginate(request, notices.notices(member).select_related("item__draft", "item__locale", "job"))
    return show(request, member, "notices/list.html", rows=rows)
