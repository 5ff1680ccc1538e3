"""Changing everything that matches the item list's filter, and merging terms."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.core.diffs import record_changes
from annotation.files.limits import MAX_FIELD_LENGTH
from annotation.items import bulk_changes, merging
from annotation.items.bulk_changes import Action, BulkChange
from annotation.items.changes import MAX_NOTE
from annotation.items.corrections import Effect
from annotation.items.filters import ItemFilter
from annotation.models import Role, State, Term
from annotation.pages.forms import LongText
from annotation.pages.frame import Request, errors_on, page, paginate, posted, show
from annotation.pages.items import chips
from annotation.projects.terms import Vocabulary

FIELDS = {
    Action.SET_TAG: ("tag", "term"),
    Action.REPLACE: ("find", "replacement", "whole_words", "review"),
    Action.REOPEN: ("state",),
    Action.WITHDRAW: (),
}
ABOUT = {
    Action.SET_TAG: _("Reviews are kept. Those that have this term already are left out."),
    Action.REPLACE: _(
        "A typo is mended without a new review. Rejected, withdrawn and gold ones are left out."
    ),
    Action.REOPEN: _("Only approved ones are reopened, and no gold ones. Their new reviews are paid."),
    Action.WITHDRAW: _(
        "They leave review and exports, and can be restored as drafts. Gold ones are left out."
    ),
}
OUTCOMES = {
    **dict(Effect.choices),
    "reopened": _("Reopened"),
    "withdrawn": _("Withdrawn"),
    "hidden": _("Left out for a spot check"),
}


def _text_box(label: Any, **options: Any) -> forms.CharField:
    widget = forms.TextInput({"dir": "auto"})
    return forms.CharField(label=label, strip=False, max_length=MAX_FIELD_LENGTH, widget=widget, **options)


class ChangeForm(forms.Form):
    """Its prefix keeps it apart from the filter, which is in the same address."""

    prefix = "change"
    tag = forms.ChoiceField(label=_("Tag"))
    term = _text_box(_("Term"), required=False, help_text=_("Leave it empty to take the tag off."))
    find = _text_box(_("Find"), help_text=_("Capitals count. Every text is searched, in both languages."))
    replacement = _text_box(_("Replace with"), required=False)
    whole_words = forms.BooleanField(label=_("Whole words only"), required=False)
    review = forms.BooleanField(
        label=_("Send it back to review where this is more than a typo"), required=False
    )
    state = forms.ChoiceField(
        label=_("Send them"),
        choices=[(State.IN_REVIEW, _("To a validator")), (State.CHANGES_REQUESTED, _("To their authors"))],
    )

    def __init__(self, data: Any, action: Action, vocabulary: Vocabulary) -> None:
        super().__init__(data)
        axes = vocabulary.live_axes()
        self.fields["tag"] = forms.ChoiceField(
            label=_("Tag"), choices=[(each.code, each.label) for each in axes]
        )
        self.fields["term"].widget.attrs["list"] = "terms"
        self.terms = [(term.label, axis.label) for axis in axes for term in vocabulary.offered(axis.code)]
        self.fields = {name: self.fields[name] for name in FIELDS[action]}


class ConfirmForm(forms.Form):
    reason = LongText(
        label=_("Why?"), rows=2, max_length=MAX_NOTE, help_text=_("This is kept in each item's history.")
    )
    as_of = forms.DateTimeField(widget=forms.HiddenInput)


class MergeForm(forms.Form):
    def __init__(self, data: Any, term: Term) -> None:
        super().__init__(data)
        others = term.axis.terms.filter(retired=False).exclude(pk=term.pk).order_by("label")
        self.fields["into"] = forms.ModelChoiceField(others, label=_("Merge it into"))


@page("GET", "POST")
def bulk_change(request: Request, slug: str) -> HttpResponse:
    """The address holds the filter and the change, so a preview has pages. A post confirms it."""
    member = access.enter(request.user, slug)
    actions, query = bulk_changes.actions_of(member), request.GET
    action = next((each for each in actions if each == query.get("change-action")), Action.SET_TAG)
    matching = ItemFilter(member, query)
    if not matching.is_valid():
        return redirect("items", slug)
    matching.offer_choices()
    asked = "change-preview" in query or not FIELDS[action]
    form = ChangeForm(query if asked else None, action, matching.vocabulary)
    confirm = ConfirmForm(posted(request), initial={"as_of": timezone.now().isoformat()})
    items, rows = matching.items(), None
    if form.is_valid():
        change = BulkChange(action.value, **form.cleaned_data)
        if confirm.is_valid():
            with errors_on(confirm):
                job = bulk_changes.start_bulk_change(member, items, change, **confirm.cleaned_data)
                return redirect("bulk_change_outcome", job.pk)
        with errors_on(form):
            rows = paginate(request, bulk_changes.touched(member, items, change))
            planned = bulk_changes.preview(member, list(rows), change)
            rows.object_list = [(each, record_changes(each.old, each.new)) for each in planned]
    chosen = {name: value for name, value in matching.cleaned_data.items() if value}
    return show(
        request,
        member,
        "items/bulk_change.html",
        form=form,
        confirm=confirm,
        rows=rows,
        action=action,
        actions=actions,
        about=ABOUT[action],
        hidden=parse_qsl(urlencode(chosen)),
        query=urlencode(chosen),
        narrowed=chips(matching),
        matched=items.count(),
    )


@page("GET")
def outcome(request: Request, pk: int) -> HttpResponse:
    member, job = access.job(request.user, pk)
    if job.kind != bulk_changes.JOB:
        raise Http404
    counts, refused = job.result.get("counts", {}), job.result.get("refused", {})
    return show(
        request,
        member,
        "items/bulk_outcome.html",
        job=job,
        title=Action(job.params["change"]["action"]).label,
        counts=[(label, counts[name]) for name, label in OUTCOMES.items() if name in counts],
        refused=list(refused.items()),
        unlisted=counts.get(Effect.REFUSED, 0) - len(refused),
    )


@page("GET", "POST")
def merge_term(request: Request, slug: str, pk: int) -> HttpResponse:
    member = access.enter(request.user, slug).require(Role.ADMIN)
    term = get_object_or_404(Term, pk=pk, axis__project=member.project)
    form = MergeForm(posted(request), term)
    if form.is_valid():
        with errors_on(form):
            job = merging.merge_term(request.user, term, form.cleaned_data["into"])
            return redirect("bulk_change_outcome", job.pk)
    count = merging.carrying(member, term).count()
    return show(request, member, "settings/merge_term.html", form=form, term=term, count=count)
