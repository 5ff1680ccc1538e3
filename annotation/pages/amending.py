"""The page on which an admin or an analyst amends one item."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.core.records import Record
from annotation.items import amending
from annotation.items.changes import MAX_NOTE
from annotation.items.records import confirmed, draft_record
from annotation.models import Item, Role
from annotation.pages.fix_form import FixForm
from annotation.pages.forms import LongText
from annotation.pages.frame import Request, errors_on, page, posted, show
from annotation.projects.terms import MAX_CODE, Vocabulary


class AmendForm(forms.Form):
    reason = LongText(
        label=_("Why is it amended?"),
        rows=2,
        max_length=MAX_NOTE,
        help_text=_("This is kept in its history."),
    )
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=2**31)


class TagForm(forms.Form):
    prefix = "tag"

    def __init__(self, data: Any, item: Item, record: Record) -> None:
        super().__init__(data, initial=record.tags)
        vocabulary = Vocabulary(item.project_id)
        # By the id of a box, the terms that it suggests.
        self.suggestions = {}
        for code, axis in vocabulary.axes.items():
            if axis.retired and code not in record.tags:
                continue
            terms = {term.code: term.label for term in vocabulary.offered(code, item.locale_id)}
            if held := record.tags.get(code):
                terms[held] = vocabulary.label(code, held)
            if axis.open:
                self.suggestions[f"terms-{code}"] = list(terms.values())
                widget = forms.TextInput({"list": f"terms-{code}", "dir": "auto"})
                field: forms.Field = forms.CharField(max_length=MAX_CODE, widget=widget)
            else:
                field = forms.ChoiceField(choices=[("", _("None")), *terms.items()])
            field.label, field.required = axis.label, False
            self.fields[code] = field

    def changes(self) -> dict[str, Any]:
        """A tag that the request leaves out is not taken off."""
        sent = (code for code in self.changed_data if self.add_prefix(code) in self.data)
        return {"tags": {code: self.cleaned_data[code] for code in sent}}


@page("GET", "POST")
def amend(request: Request, public_id: str) -> HttpResponse:
    member, item = access.item(request.user, public_id)
    member.require(Role.ADMIN, Role.ANALYST)
    if request.method != "POST" and not amending.may_amend(member, item):
        return redirect("item", public_id)
    record, data = confirmed(item, draft_record(item)), posted(request)
    form = AmendForm(data, initial={"version": item.version})
    fix, tags = FixForm(data, record, item.locale, every_text=True), TagForm(data, item, record)
    too_large = False
    if form.is_valid() and fix.is_sound() and tags.is_valid():
        with errors_on(form):
            changes, review = fix.changes() | tags.changes(), "review" in request.POST
            try:
                now = amending.amend_item(request.user, item, changes, review=review, **form.cleaned_data)
            except amending.TooLarge:
                too_large = True
                raise
            messages.success(request, _outcome(item, now))
            return redirect("item", public_id)
    access.note_reveals(request.user, [item])
    return show(
        request, member, "items/amend.html", item=item, form=form, fix=fix, tags=tags, too_large=too_large
    )


def _outcome(was: Item, now: Item) -> str:
    if now.round != was.round:
        return str(_("It is changed, and back in review."))
    return str(_("It is amended.") if now.version != was.version else _("Nothing was changed."))
