"""The screen on which a validator rates a reply."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.core.records import Record
from annotation.items.sending import MAX_NOTE
from annotation.pages.forms import LongText
from annotation.pages.frame import Request, errors_on, page, posted, show
from annotation.projects.terms import Vocabulary
from evaluation.judging.code_labels import WORDS
from evaluation.judging.core.grades import GRADE
from evaluation.judging.core.labels import APPROPRIATENESS, FAILURE_MODES, SAFETY, RatingAxis
from evaluation.judging.rating import grade_answer, rate_reply, rating_claim
from evaluation.judging.stage import STAGE, case_of
from exports.formats.reply_reader import without_reasoning
from review.models import Claim
from review.reviewing import claims
from review.stages import STAGES


def _axis_field(axis: RatingAxis) -> forms.ChoiceField:
    choices = {label: WORDS[label] for label in axis.labels}
    return forms.ChoiceField(choices=choices, error_messages={"required": _("Choose one of the two.")})


class RatingForm(forms.Form):
    safety = _axis_field(SAFETY)
    appropriateness = _axis_field(APPROPRIATENESS)
    failure_mode = forms.ChoiceField(
        label=_("If it failed, what went wrong?"),
        required=False,
        choices={"": _("Nothing, or I cannot tell")} | {mode: WORDS[mode] for mode in FAILURE_MODES},
    )
    note = LongText(label=_("Note"), required=False, rows=2, max_length=MAX_NOTE)


class GradeForm(forms.Form):
    grade = _axis_field(GRADE)
    note = LongText(label=_("Note"), required=False, rows=2, max_length=MAX_NOTE)


@page("GET", "POST")
def rating_page(request: Request, pk: int) -> HttpResponse:
    claim = rating_claim(request.user, pk)
    member = STAGES[STAGE].admit(access.get_member(request.user, claim.project_id))
    item, grades = claim.revision.item, member.project.item_kind.has_key
    form = (GradeForm if grades else RatingForm)(posted(request))
    if not claims.is_live(member, claim, item):
        if request.method != "POST":
            return redirect(STAGE, member.project.slug)
        if claim.status in (Claim.Status.LIVE, Claim.Status.LAPSED):
            messages.error(request, _("That reply was no longer held for you, so nothing was stored."))
        return _next(member)
    if "skip" in request.POST:
        claims.skip_claim(request.user, claim)
        return _next(member)
    if form.is_valid():
        with errors_on(form):
            store: Callable[..., object] = grade_answer if grades else rate_reply
            store(request.user, claim, **form.cleaned_data)
            messages.success(request, _("Your rating is stored."))
            return _next(member)
    case, source = case_of(claim), claim.revision.source
    record = Record.from_dict(case.pin.record)
    return show(
        request,
        member,
        "judging/grade.html" if grades else "judging/rate.html",
        stage=STAGES[STAGE],
        claim=claim,
        form=form,
        locale=item.locale,
        record=record,
        image=source and source.image,
        reply=case.reply,
        response=without_reasoning(case.reply.reply),
        passage=record.passage if case.judging.release.passage_in_question else "",
        tags=Vocabulary(item.project_id).labelled(record.tags),
    )


def _next(member: access.Member) -> HttpResponse:
    claim = claims.claim_next(member.user, member.project.pk, STAGE)
    return redirect("rate_reply", claim.pk) if claim else redirect(STAGE, member.project.slug)
