"""Assignments: their list, one of them, and the forms that give them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from annotation import access
from annotation.activity.audit_log import DayField
from annotation.items import priority
from annotation.items.changes import MAX_NOTE
from annotation.items.filters import ANY, ItemFilter
from annotation.items.records import listed
from annotation.models import Item, Source
from annotation.models.projects import FORMAT_CHOICES
from annotation.pages.forms import LongText
from annotation.pages.frame import Request, errors_on, page, paginate, posted, show
from annotation.pages.items import chips
from annotation.projects.terms import MAX_CODE
from annotation.sources import collecting
from review.assignments import giving
from review.assignments.next_step import next_step
from review.assignments.standing import MODALITIES, Kind, Standing, assignments, standings

OFFERED_SOURCES = 100


class DueForm(forms.Form):
    due = DayField(label=_("Due by"))


class AssignmentForm(DueForm):
    """Its `user` is a locale with or without a person, so that no choice depends on another."""

    note = LongText(label=_("Note"), required=False, rows=2, max_length=MAX_NOTE)

    def __init__(self, data: QueryDict | None, member: access.Member, kind: str, locales: Any = None) -> None:
        super().__init__(data)
        held = (
            giving.assignees(member.project, kind).filter(member.managed()).select_related("locale", "user")
        )
        self.assignees: dict[str, dict[str, Any]] = {}
        groups: dict[str, dict[str, Any]] = {}
        for role in (held if locales is None else held.filter(locale__in=locales)).order_by("user__username"):
            whole = _("Everyone in %(locale)s") % {"locale": role.locale}
            for user, label in ((None, whole), (role.user, str(role.user))):
                key = f"{role.locale_id}-{user.pk}" if user else str(role.locale_id)
                self.assignees[key] = {"locale": role.locale, "user": user}
                groups.setdefault(str(role.locale), {})[key] = label
        choices = [("", _("Choose…")), *((name, list(groups[name].items())) for name in sorted(groups))]
        self.fields["user"] = forms.ChoiceField(label=_("For"), choices=choices)
        self.order_fields(["user"])

    def values(self) -> dict[str, Any]:
        """For `give_assignment`."""
        given = self.cleaned_data
        tags = {name.removeprefix("tag-"): given.pop(name) for name in list(given) if name.startswith("tag-")}
        return {**given, **self.assignees[given["user"]], "tags": tags}

    def ask(self, fields: dict[str, forms.Field]) -> "AssignmentForm":
        self.fields.update(fields)
        self.order_fields(["user", *fields])
        return self


@page("GET", "POST")
def assignment_list(request: Request, slug: str) -> HttpResponse:
    member, form = access.enter(request.user, slug), None
    if member.manages or request.method == "POST":
        form = AssignmentForm(posted(request), member.require_manager(), Kind.NEW).ask(
            _new_item_fields(member)
        )
        if response := _give(member, form):
            return response
    rows = paginate(request, assignments(member))
    rows.object_list = standings(member, rows)
    return show(request, member, "assignments/list.html", form=form, rows=rows)


@page("GET", "POST")
def assignment_page(request: Request, slug: str, pk: int) -> HttpResponse:
    member = access.enter(request.user, slug)
    if request.method == "POST":
        member.require_manager()
    standing = Standing(assignment := get_object_or_404(assignments(member), pk=pk))
    if "cancel" in request.POST:
        giving.cancel_assignment(request.user, assignment)
        return redirect(standing.url)
    if (form := DueForm(posted(request), initial={"due": assignment.due})).is_valid():
        with errors_on(form):
            giving.move_due_date(request.user, assignment, form.cleaned_data["due"])
            return redirect(standing.url)
    if assignment.kind == Kind.ITEMS:
        rows = paginate(request, listed(access.items(member).filter(pk__in=standing.items_left())))
    else:
        rows = paginate(request, standing.sources_left().filter(pk__in=access.sources(member)))
    return show(
        request,
        member,
        "assignments/detail.html",
        standing=standing,
        step=next_step(member, standing),
        rows=rows,
        form=form,
        can_change=member.manages_in(assignment.locale_id) and not assignment.ended_at,
    )


@page("GET", "POST")
def assign_items(request: Request, slug: str) -> HttpResponse:
    """The address holds the item list's filter."""
    member = access.enter(request.user, slug).require_manager()
    if not (matching := ItemFilter(member, request.GET)).is_valid():
        return redirect("items", slug)
    matching.offer_choices()
    items = priority.unsettled(member, matching.items())
    if "priority" in request.POST:
        count = priority.set_priority(member, items, request.POST["priority"] == "yes")
        words = ngettext(
            "The priority of %d item was changed.", "The priority of %d items was changed.", count
        )
        messages.success(request, words % count)
        return redirect(request.get_full_path())
    form = AssignmentForm(posted(request), member, Kind.ITEMS, items.values("locale"))
    if response := _give(member, form, items):
        return response
    counts = {"count": items.count(), "first": items.filter(priority=True).count()}
    return show(request, member, "assignments/items.html", form=form, narrowed=chips(matching), **counts)


@page("GET", "POST")
def assign_sources(request: Request, slug: str) -> HttpResponse:
    """The address holds the source list's search."""
    member = access.enter(request.user, slug).require_manager()
    found = collecting.matching(member, request.GET.get("locale", ""), request.GET.get("q", ""))
    usable = found.filter(member.managed()).exclude(relevance=Source.Relevance.REJECTED).order_by("-pk")
    offered = [
        (
            each.public_id,
            format_html("{} · <bdi>{}</bdi>", each.locale.code, Truncator(each.title).chars(120)),
        )
        for each in usable[:OFFERED_SOURCES]
    ]
    field = forms.MultipleChoiceField(
        label=_("Sources"), choices=offered, widget=forms.CheckboxSelectMultiple
    )
    form = AssignmentForm(posted(request), member, Kind.SOURCES).ask({"sources": field})
    if response := _give(member, form):
        return response
    return show(
        request, member, "assignments/sources.html", form=form, offered=len(offered), most=OFFERED_SOURCES
    )


def _give(
    member: access.Member, form: AssignmentForm, items: QuerySet[Item] | None = None
) -> HttpResponse | None:
    if form.is_valid():
        with errors_on(form):
            values = form.values()
            if items is not None:
                local = items.filter(locale=values["locale"]).values_list("public_id", flat=True)
                values["items"] = list(local[: giving.MOST_NAMED + 1])
            return redirect(Standing(giving.give_assignment(member.user, member.project, **values)).url)
    return None


def _new_item_fields(member: access.Member) -> dict[str, forms.Field]:
    project, vocabulary = member.project, member.vocabulary
    fields: dict[str, forms.Field] = {
        "count": forms.IntegerField(label=_("How many"), min_value=1, max_value=giving.MOST_NEW)
    }

    def offer(name: str, label: Any, choices: Any) -> None:
        fields[name] = forms.ChoiceField(label=label, required=False, choices=[*ANY, *choices])

    if project.item_kind.has_key:
        offer("modality", _("Text or image"), MODALITIES.items())
    if project.item_kind.has_key and len(project.formats) > 1:
        offer("format", _("Format"), [pair for pair in FORMAT_CHOICES if pair[0] in project.formats])
    for axis in vocabulary.live_axes():
        if axis.open:
            box = forms.TextInput({"dir": "auto", "placeholder": _("Any")})
            fields[f"tag-{axis.code}"] = forms.CharField(
                label=axis.worded(), required=False, max_length=MAX_CODE, widget=box
            )
        else:
            offer(
                f"tag-{axis.code}",
                axis.worded(),
                [(term.code, term.worded()) for term in vocabulary.offered(axis.code)],
            )
    return fields
