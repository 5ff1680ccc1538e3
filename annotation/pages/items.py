"""The item list, an item's page, and the actions on them."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from annotation import access
from annotation.families import asking
from annotation.families.originals import original_record
from annotation.families.queries import SOUND, family
from annotation.items import amending, bulk, history, sending, translation
from annotation.items.drafts import can_edit
from annotation.items.filters import ItemFilter
from annotation.items.records import confirmed, draft_record, listed, listed_by_id, revision_record
from annotation.items.sending import MAX_NOTE
from annotation.machine_drafts.storing import machine_side
from annotation.models import Item, Phase, State
from annotation.models.items import SETTLED
from annotation.pages.forms import LongText
from annotation.pages.frame import PAGE_SIZE, Request, errors_on, page, paginate, paginate_search, show
from annotation.projects.terms import Vocabulary

PLAIN_ACTIONS = {**bulk.ACTIONS, "give_back": translation.give_back_translation}

# The action that leads to the page for asking, and the name under which that takes the ticked items.
ASK, TICKED = "ask_translations", "ask-item"


class CommentForm(forms.Form):
    text = LongText(
        label=_("Add a comment"),
        rows=2,
        max_length=MAX_NOTE,
        help_text=_("Write @username to tell someone. Only those who may read this item are told."),
    )


class ReopenForm(forms.Form):
    reason = LongText(label=_("Why is it reopened?"), rows=2, max_length=MAX_NOTE)
    state = forms.ChoiceField(
        label=_("Send it"),
        choices=[(State.CHANGES_REQUESTED, _("To its author")), (State.IN_REVIEW, _("To a validator"))],
    )


@page("GET", "POST")
def item_list(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug)
    if request.POST.get("action") == ASK and "item" in request.POST:
        return redirect(reverse(ASK, args=[slug], query={TICKED: request.POST.getlist("item")[:PAGE_SIZE]}))
    if request.method == "POST":
        _apply_in_bulk(request, member)
        return redirect(request.get_full_path())
    form = ItemFilter(member, request.GET)
    found = listed(form.items() if form.is_valid() else Item.objects.none())
    form.offer_choices()
    searched = form.cleaned_data.get("q")
    rows = paginate_search(request, found, listed_by_id) if searched else paginate(request, found)
    return show(
        request,
        member,
        "items/list.html",
        form=form,
        rows=rows,
        narrowed=chips(form),
        actions=[*bulk.LABELS, (ASK, _("Translate into further languages"))]
        if member.is_admin
        else bulk.LABELS,
        sealed=access.sealed_from(member).count(),
    )


@page("GET", "POST")
def item_page(request: Request, public_id: str) -> HttpResponse:
    member, item = access.item(request.user, public_id)
    action = request.POST.get("action", "")
    comment = CommentForm(request.POST if action == "comment" else None)
    reopen = ReopenForm(request.POST if action == "reopen" else None)
    if action in PLAIN_ACTIONS:
        item = PLAIN_ACTIONS[action](request.user, item)
        return (
            redirect("editor", member.project.slug, public_id)
            if action == "recall"
            else redirect(request.path)
        )
    if comment.is_valid():
        with errors_on(comment):
            history.add_comment(request.user, item, comment.cleaned_data["text"])
            return redirect(f"{request.path}#history")
    if reopen.is_valid():
        with errors_on(reopen):
            sending.reopen_item(request.user, item, **reopen.cleaned_data)
            return redirect(request.path)
    access.note_reveals(request.user, [item])
    return show(request, member, "items/detail.html", comment=comment, reopen=reopen, **_about(member, item))


@page("POST")
def take_translation(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug)
    if item := translation.take_translation(request.user, member.project.pk):
        return redirect("editor", slug, item.public_id)
    messages.info(request, _("Nothing waits for translation just now."))
    return redirect(reverse("home", args=[slug]))


def chips(form: ItemFilter) -> list[tuple[Any, str, str]]:
    """Each filter in use: its label, its value, and the query without it."""
    chosen = {name: value for name, value in form.cleaned_data.items() if value}
    return [
        (
            form.fields[name].label,
            dict(getattr(form.fields[name].widget, "choices", [])).get(value, value),
            urlencode({other: kept for other, kept in chosen.items() if other != name}),
        )
        for name, value in chosen.items()
        if name != "q"
    ]


def _about(member: access.Member, item: Item) -> dict[str, Any]:
    record = confirmed(item, draft_record(item))
    owner = member.is_admin or (item.author_id == member.user.pk and member.writes_in(item.locale_id))
    owner = owner and (member.is_admin or not item.awaits_adjudication)
    settled = item.state in (State.APPROVED, State.REJECTED)
    queueable = item.state == State.IN_REVIEW or (item.state == State.APPROVED and member.is_admin)
    queueable &= (len(record.sides()) == 1 or bool(machine_side(record))) and not item.locale.is_english
    holder = translation.holder_id(item)
    return {
        "item": item,
        "record": record,
        "tags": Vocabulary(item.project_id).labelled(record.tags),
        "extra": sorted(access.shown_extra(member, item).items()),
        "unsent": bool(item.revision and revision_record(item, item.revision) != draft_record(item)),
        "history": history.history(member, item),
        "feedback": history.feedback(item) if item.state in (State.CHANGES_REQUESTED, State.REJECTED) else [],
        **_about_family(member, item),
        "can_amend": amending.may_amend(member, item),
        "can_edit": can_edit(member, item),
        "can_recall": owner
        and item.state in (State.IN_REVIEW, State.IN_TRANSLATION, State.WITHDRAWN)
        and not (item.original_id and item.state == State.IN_TRANSLATION),
        "can_withdraw": owner
        and item.state != State.WITHDRAWN
        and (member.is_admin or not (settled or item.original_id)),
        "can_translate": owner and (item.state == State.DRAFT if item.original_id else queueable),
        "can_give_back": bool(holder) and (member.is_admin or holder == member.user.pk),
        "can_assign": member.manages_in(item.locale_id) and item.state not in SETTLED,
        "can_reopen": member.browses_all and item.state == State.APPROVED and item.phase != Phase.GOLD,
    }


def _about_family(member: access.Member, item: Item) -> dict[str, Any]:
    others = (access.items(member) & family(item)).exclude(pk=item.pk)
    return {
        "family": others.select_related("locale", "original").order_by("pk"),
        "original": original_record(item) if item.original else None,
        "held": item.original and item.original.state not in SOUND,
        "can_ask": member.is_admin and asking.askable(Item.objects.filter(pk=item.pk)).exists(),
    }


def _apply_in_bulk(request: Request, member: access.Member) -> None:
    action, chosen = request.POST.get("action", ""), request.POST.getlist("item")
    member.require_writer()
    if action not in bulk.ACTIONS or not chosen:
        messages.error(request, _("Tick some rows, and choose what to do with them."))
        return
    outcome = bulk.apply_to_items(member, action, [public_id for public_id in chosen if public_id.isalnum()])
    if count := len(outcome.done):
        messages.success(request, ngettext("Done for %d item.", "Done for %d items.", count) % count)
    for public_id, reason in outcome.failed.items():
        messages.error(request, f"{public_id}: {reason}")
