"""What review lets people do with one item: flag it, appeal, accept a fix, make it gold."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.core.defects import defect_choices
from annotation.items import fixes
from annotation.items.objections import open_objections
from annotation.items.records import draft_record
from annotation.items.sending import MAX_NOTE
from annotation.models import Item, Role, User
from annotation.pages.fix_form import FixForm
from annotation.pages.forms import LongText
from annotation.pages.frame import Request, errors_on, page, posted, show
from annotation.projects.configuration import require_key
from review.quality import appeals, gold, sensitivity


class ReasonForm(forms.Form):
    reason = LongText(label=_("Your reason"), rows=4, max_length=MAX_NOTE)


class GoldForm(forms.Form):
    def __init__(self, data: Any, item: Item) -> None:
        super().__init__(data)
        defects = defect_choices(item.item_kind, item.item_format)
        self.fields["defect"] = forms.ChoiceField(
            label=_("Planted defect"),
            required=False,
            choices=[("", _("None: a validator should approve it")), *defects],
            help_text=_("To plant one, name it here and change the question below."),
        )


@page("GET", "POST")
def flag(request: Request, public_id: str) -> HttpResponse:
    return _with_reason(
        request,
        public_id,
        sensitivity.flag_item,
        title=_("Flag as sensitive"),
        about=_("Only analysts and admins can read your name and reason."),
        done=_("Flagged. It cannot be released until an analyst has read your reason."),
    )


@page("GET", "POST")
def appeal(request: Request, public_id: str) -> HttpResponse:
    return _with_reason(
        request,
        public_id,
        appeals.appeal_item,
        title=_("Appeal to an analyst"),
        about=_("An analyst will read the verdicts and your reason. Their decision is final."),
        done=_("Your appeal is with an analyst."),
    )


@page("POST")
def accept_fix(request: Request, public_id: str) -> HttpResponse:
    fixes.accept_fix(request.user, access.item(request.user, public_id)[1], request.POST.get("validator", ""))
    messages.success(request, _("The fix is made, and sent for review."))
    return redirect("item", public_id)


@page("GET", "POST")
def make_gold(request: Request, public_id: str) -> HttpResponse:
    member, item = access.item(request.user, public_id)
    require_key(member.require(Role.ADMIN, Role.ANALYST).project)
    if not gold.can_become_gold(item):
        return redirect("item", public_id)
    form, fix = GoldForm(posted(request), item), FixForm(posted(request), draft_record(item), item.locale)
    if form.is_valid() and fix.is_sound():
        with errors_on(form):
            gold.make_gold(request.user, item, form.cleaned_data["defect"], fix.changes())
            messages.success(request, _("It is a gold question now."))
            return redirect("gold", member.project.slug)
    access.note_reveals(request.user, [item])
    # Making it gold approves it, so the analyst reads what a validator would.
    briefing = {"objections": [objection.as_dict() for objection in open_objections(item)]}
    context = {"item": item, "revision": item.revision, "briefing": briefing}
    return show(request, member, "quality/make_gold.html", form=form, fix=fix, **context)


@page("POST")
def retire_gold(request: Request, public_id: str) -> HttpResponse:
    member, item = access.item(request.user, public_id)
    gold.retire_gold(request.user, item)
    return redirect("gold", member.project.slug)


def _with_reason(
    request: Request, public_id: str, rule: Callable[[User, Item, str], Item], done: Any, **words: Any
) -> HttpResponse:
    member, item = access.item(request.user, public_id)
    form = ReasonForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            rule(request.user, item, form.cleaned_data["reason"])
            messages.success(request, done)
            return redirect("item", public_id)
    return show(request, member, "review/reason.html", item=item, form=form, **words)
