"""What the editor shows of a translation's original, and the page that reports a fault in it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.checks import terms_in
from annotation.families.glossary import terms_between
from annotation.families.holding import report_fault, reportable_faults
from annotation.families.memory import earlier_translations
from annotation.families.originals import changes_to_follow, is_held, original_record
from annotation.items.changes import MAX_NOTE
from annotation.items.translation import follow_original, give_back_translation, holder_id
from annotation.models import Item
from annotation.pages.forms import LongText
from annotation.pages.frame import Request, errors_on, page, posted, show


class FaultForm(forms.Form):
    defects = forms.MultipleChoiceField(label=_("What is wrong"), widget=forms.CheckboxSelectMultiple)
    note = LongText(label=_("Tell its author"), max_length=MAX_NOTE)

    def __init__(self, data: Any, item: Item) -> None:
        super().__init__(data)
        faults = [(fault.value, fault.label) for fault in reportable_faults(item)]
        self.fields["defects"].choices = faults  # type: ignore[attr-defined]


def about_the_original(item: Item) -> dict[str, Any]:
    """For the editor. None of it changes while the translator types."""
    assert item.original
    original, terms = original_record(item), terms_between(item.original.locale, item.locale)
    by_field: dict[str, list[tuple[str, str]]] = {}
    for side in original.sides():
        lines = {text.name: getattr(side.wording, text.attribute) for text in original.texts}
        lines |= {f"options.{at}": option for at, option in enumerate(side.wording.options)}
        for field, line in lines.items():
            if line:
                by_field.setdefault(field, []).append((side.suffix, line))
    return {
        "original_lines": by_field,
        "original_changes": changes_to_follow(item),
        "original_held": is_held(item),
        "earlier": earlier_translations(item, original),
        "terms": terms_in(original, terms),
        "can_give_back": holder_id(item) is not None,
    }


def leave_editor(request: Request, item: Item, action: str | None) -> str:
    """Do what a translator's button asks, once their words are saved. Returns where to go, if anywhere."""
    if action == "report":
        return reverse("report_fault", args=[item.public_id])
    if action == "give_back":
        give_back_translation(request.user, item)
        messages.success(request, _("It is back in the queue, with what you wrote."))
        return reverse("home", args=[item.project.slug])
    if action in ("send", "send_another"):
        messages.warning(request, _("It was not sent, because the original changed while you were working."))
    elif action != "follow":
        return ""
    follow_original(request.user, item)
    return request.path


@page("GET", "POST")
def fault(request: Request, public_id: str) -> HttpResponse:
    member, item = access.item(request.user, public_id)
    if not item.original:
        raise Http404
    form = FaultForm(posted(request), item)
    if form.is_valid():
        with errors_on(form):
            report_fault(request.user, item, **form.cleaned_data)
            messages.success(request, _("Thank you. Its translations wait until the original is settled."))
            return redirect("home", member.project.slug)
    access.note_reveals(request.user, [item])
    return show(request, member, "editor/fault.html", item=item, record=original_record(item), form=form)
