"""The page on which a source is corrected or removed."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.files.limits import MAX_PASSAGE_LENGTH
from annotation.items.drafts import EDITABLE
from annotation.models import State
from annotation.pages.forms import LongText
from annotation.pages.frame import Request, errors_on, page, posted, show
from annotation.pages.sources import DetailsForm, PictureField
from annotation.sources import corrections


class CorrectionForm(DetailsForm):
    # An imported source may have none.
    kind = None  # type: ignore[assignment]
    passage = LongText(label=_("Passage"), required=False, rows=7, strip=False, max_length=MAX_PASSAGE_LENGTH)
    image = PictureField(required=False)
    remove_image = forms.BooleanField(label=_("Remove the picture, and keep the passage"), required=False)


@page("GET", "POST")
def correct_source(request: Request, public_id: str) -> HttpResponse:
    member, source = access.source(request.user, public_id)
    corrections.require_corrector(request.user, source)
    if "remove" in request.POST:
        corrections.remove_source(request.user, source)
        messages.success(request, _("The source is removed."))
        return redirect("sources", member.project.slug)
    if source.retired and request.method == "GET":
        return redirect("source", public_id)
    form = CorrectionForm(posted(request), request.FILES or None, initial={**vars(source), "image": None})
    if form.is_valid():
        with errors_on(form):
            corrected = corrections.correct_source(request.user, source, **form.cleaned_data)
            messages.success(request, _("The source is corrected."))
            return redirect("source", corrected.public_id)
    sent = (
        source.items.filter(copy_of=None, original=None)
        .exclude(state__in=[*EDITABLE, State.WITHDRAWN])
        .count()
    )
    picture_lost = bool(request.FILES) and "image" not in form.errors
    return show(
        request,
        member,
        "sources/correct.html",
        source=source,
        form=form,
        sent=sent,
        picture_lost=picture_lost,
    )
