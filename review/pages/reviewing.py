"""The review screen: answer blind, then see everything and decide."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_htmx.http import HttpResponseClientRedirect, push_url

from annotation import access
from annotation.core.defects import Defect
from annotation.core.records import Record, entries
from annotation.families.holding import family_faults
from annotation.families.reviewing import original_as_reviewed
from annotation.items import history
from annotation.items.sending import MAX_NOTE
from annotation.models import Item
from annotation.pages.fix_form import FixForm
from annotation.pages.forms import LongText
from annotation.pages.frame import Request, errors_on, page, show
from annotation.projects.terms import Vocabulary
from review.models import Claim, Decision
from review.reviewing import blindness, claims
from review.reviewing.checklist import Confirmation, checklist, to_confirm
from review.reviewing.verdicts import record_verdict
from review.stages import STAGES, enter_stage

HOTKEYS = {Decision.APPROVE.value: "A", Decision.REVISE.value: "C", Decision.REJECT.value: "R"}


class AnswerForm(forms.Form):
    choice = forms.IntegerField(
        error_messages={"required": _("Choose the option that you think is right.")}, max_value=100
    )


class TypedAnswerForm(forms.Form):
    text = LongText(required=False, max_length=MAX_NOTE)


class VerdictForm(forms.Form):
    decision = forms.ChoiceField(choices=Decision)
    defects = forms.MultipleChoiceField(label=_("What is wrong?"), choices=Defect, required=False)
    confirmed = forms.MultipleChoiceField(choices=Confirmation, required=False)
    note = LongText(label=_("Note"), required=False, rows=2, max_length=MAX_NOTE)
    difficulty = forms.ChoiceField(label=_("Difficulty"), required=False)
    # The fix has a form of its own. This field only gives its refusals a place.
    fix = forms.Field(required=False)

    def __init__(self, data: Any, item: Item, vocabulary: Vocabulary) -> None:
        super().__init__(data, initial={"difficulty": item.difficulty})
        offered = {term.code: term.worded() for term in vocabulary.offered("difficulty")}
        if not offered or item.translates_id:
            del self.fields["difficulty"]
            return
        unlisted = {} if item.difficulty in offered else {item.difficulty: item.difficulty or _("Not set")}
        chosen = item.tags.get("difficulty", "")
        about = gettext("It sets the author's pay.")
        if chosen and chosen != item.difficulty:
            about = gettext(
                "The author chose “%(chosen)s”, and a reviewer corrected it. It sets the author's pay."
            )
            about %= {"chosen": offered.get(chosen, chosen)}
        self.fields["difficulty"] = forms.ChoiceField(
            label=_("Difficulty"),
            help_text=about,
            required=False,
            choices=unlisted | offered,
        )


@page("GET", "POST")
def queue(request: Request, slug: str, stage_name: str) -> HttpResponse:
    member = access.enter(request.user, slug)
    enter_stage(member, stage_name)
    if request.method == "POST":
        return _next(request, member, stage_name)
    return _queue_page(request, member, stage_name)


@page("GET", "POST")
def claim_page(request: Request, pk: int) -> HttpResponse:
    member, claim = claims.own_claim(request.user, pk)
    stage = STAGES[claim.stage]
    stage.admit(member)
    if stage.screen:
        return redirect(stage.screen, claim.pk)
    # With no blind answer to earn it, the key is shown only for as long as the review is wanted.
    if not stage.blind and not claims.is_live(member, claim, claim.revision.item):
        if request.method == "POST" and claim.status != Claim.Status.DONE:
            messages.error(request, _("That one changed or was flagged again, so nothing was stored."))
        return (
            _next(request, member, claim.stage)
            if request.method == "POST"
            else redirect(_queue_url(member, claim.stage))
        )
    if "skip" in request.POST:
        claims.skip_claim(request.user, claim)
        return _next(request, member, claim.stage)
    if request.method == "POST":
        answering = "choice" in request.POST or "text" in request.POST or blindness.is_blind(claim)
        return (_answer if answering else _decide)(request, member, claim)
    just_answered = claim.is_answered and not stage.decisions and stage.shows_key
    if claim.status != Claim.Status.LIVE and not just_answered:
        return redirect(_queue_url(member, claim.stage))
    return _screen(request, member, claim)


def _answer(request: Request, member: access.Member, claim: Claim) -> HttpResponse:
    answer = (AnswerForm if claim.has_options else TypedAnswerForm)(request.POST)
    if answer.is_valid():
        with errors_on(answer):
            claim = claims.answer_claim(request.user, claim, *answer.cleaned_data.values())
            if blindness.is_blind(claim):
                messages.success(request, _("Your answer is stored."))
                return _next(request, member, claim.stage)
            return _screen(request, member, claim) if request.htmx else redirect("claim", claim.pk)
    return _screen(request, member, claim, answer=answer)


def _decide(request: Request, member: access.Member, claim: Claim) -> HttpResponse:
    item, stage = claim.revision.item, STAGES[claim.stage]
    verdict = VerdictForm(request.POST, item, Vocabulary(claim.project_id))
    applies_fix = stage.applies_fix(claim)
    record = blindness.revealed_record(claim, item)
    fix = FixForm(request.POST, record, item.locale, family_key=applies_fix)
    if verdict.is_valid() and fix.is_sound():
        with errors_on(verdict):
            verdict.cleaned_data["fix"] = _with_variant(
                fix.changes(), claim, record, request.POST.getlist("variant")
            )
            stored = record_verdict(request.user, claim, **verdict.cleaned_data)
            done = stage.decisions.get(stored.decision, stage.decisions[Decision.REVISE]).done
            if item.translates_id and family_faults(stored.defects) and not applies_fix:
                done = _(
                    "The fault is reported on the original. "
                    "All its translations are on hold until that is settled."
                )
            messages.success(request, done)
            if url := stage.result_url(claim):
                return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
            return _next(request, member, claim.stage)
    return _screen(request, member, claim, verdict=verdict, fix=fix)


def _variant_lists(claim: Claim, record: Record) -> list[tuple[str, str]]:
    """The lists of accepted answers for which a reviewer may propose their own, each with its language."""
    if claim.matched is not False or not STAGES[claim.stage].edits:
        return []
    native = claim.revision.item.locale.language_name
    return [
        (f"accepted{side.suffix}", gettext("English") if side.suffix else native) for side in record.sides()
    ]


def _with_variant(fix: dict[str, Any], claim: Claim, record: Record, ticked: list[str]) -> dict[str, Any]:
    for name, _language in _variant_lists(claim, record):
        if name in ticked:
            listed = entries(fix[name]) if name in fix else record.as_dict()[name]
            fix[name] = [*listed, claim.typed]
    return fix


def _queue_url(member: access.Member, stage_name: str) -> str:
    return reverse(stage_name, args=[member.project.slug])


def _queue_page(request: Request, member: access.Member, stage_name: str) -> HttpResponse:
    stage = STAGES[stage_name]
    waiting = claims.waiting_count(member, stage)
    return show(
        request,
        member,
        "review/queue.html",
        stage=stage,
        invitation=stage.invitation_in(member.project),
        waiting=waiting,
        why="" if waiting else stage.why_empty(member),
    )


def _next(request: Request, member: access.Member, stage_name: str) -> HttpResponse:
    claim = claims.claim_next(request.user, member.project.pk, stage_name)
    url = reverse("claim", args=[claim.pk]) if claim else _queue_url(member, stage_name)
    if not request.htmx or (claim and STAGES[stage_name].screen):
        return redirect(url)
    # Sending the next screen with this reply saves a round trip on a slow line.
    return push_url(
        _screen(request, member, claim) if claim else _queue_page(request, member, stage_name), url
    )


def _screen(request: Request, member: access.Member, claim: Claim, **bound: forms.Form) -> HttpResponse:
    stage = STAGES[claim.stage]
    context: dict[str, Any] = {
        "claim": claim,
        "stage": stage,
        "queue_url": _queue_url(member, claim.stage),
    }
    if blindness.is_blind(claim):
        return show(
            request,
            member,
            "review/blind.html",
            blind=blindness.blind_view(claim),
            lettered=claims.names_positions(claim.revision),
            **context,
            **bound,
        )
    item = claim.revision.item
    vocabulary = Vocabulary(item.project_id)
    record = blindness.revealed_record(claim, item)
    context |= {
        "item": item,
        "record": record,
        "original": original_as_reviewed(item, claim.revision),
        "revision": claim.revision,
        "source_hidden": blindness.hides_source(member, claim),
        "tags": vocabulary.labelled(record.tags),
        "changes": history.changes_to_review(item, claim.revision) if item.round > 1 else [],
        "verdict": VerdictForm(None, item, vocabulary),
        "fix": FixForm(None, record, item.locale, family_key=stage.applies_fix(claim)),
        "applies_fix": stage.applies_fix(claim),
        "answered": blindness.asks_answer(claim),
        "variant_lists": _variant_lists(claim, record),
        "variants": request.POST.getlist("variant") if bound else [],
        "passage": blindness.asked_passage(claim, record),
        "checklist": checklist(record),
        "to_confirm": to_confirm(claim, record.kind),
        "briefing": stage.briefing(claim, item),
        "buttons": [
            (value, words.button, HOTKEYS[value]) for value, words in stage.decisions_on(item).items()
        ],
    }
    template = "review/verdict.html" if stage.decisions else "review/answered.html"
    return show(request, member, template, **context | bound)
