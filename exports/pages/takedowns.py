"""Taking something down, in two steps: the second shows what will go."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.items.sending import MAX_NOTE
from annotation.models import Item, Role
from annotation.pages.forms import LongText
from annotation.pages.frame import Request, errors_on, page, paginate, posted, show
from exports.models import Takedown
from exports.takedowns import erasing, taking_down


class TakedownForm(forms.Form):
    kind = forms.ChoiceField(label=_("What must go"), choices=Takedown.Kind.choices)
    target = forms.CharField(
        label=_("Id of the item or its source"),
        max_length=100,
        help_text=_("It is in the release's files, and ends the address of its page."),
    )
    reason = LongText(
        label=_("Legal reason"),
        help_text=_("Kept for the audit. Only admins read it."),
        rows=2,
        max_length=MAX_NOTE,
    )


@page("GET", "POST")
def takedown_page(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require(Role.ADMIN)
    form = TakedownForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            if "confirmed" not in request.POST:
                reach = _reach(member, form.cleaned_data["kind"], form.cleaned_data["target"])
                return show(request, member, "exports/confirm_takedown.html", form=form, **reach)
            taking_down.take_down(request.user, member.project, **form.cleaned_data)
            messages.success(request, _("It is taken down. Releases that held it are being built again."))
            return redirect("takedowns", slug)
    return show(
        request,
        member,
        "exports/takedowns.html",
        form=form,
        rows=paginate(request, taking_down.takedowns(member)),
    )


def _reach(member: access.Member, kind: str, target: str) -> dict[str, Any]:
    subject = taking_down.find_target(member.user, member.project, kind, target)
    names = taking_down.released_rows(kind, subject).values_list("release__name", flat=True)
    return {
        "kind": kind,
        "item" if isinstance(subject, Item) else "source": subject,
        "questions": erasing.touched_items(kind, subject).count(),
        "releases": sorted(set(names)),
    }
