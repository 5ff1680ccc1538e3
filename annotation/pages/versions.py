"""Writing a project's guidelines, terms, criteria and announcements in other languages."""

import html
from dataclasses import dataclass

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.html import strip_tags
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.core import catalogues
from annotation.core.countries import writing_direction
from annotation.models.versions import Version, Versioned, fingerprint
from annotation.pages.display import markdown, state_badge
from annotation.pages.forms import LongText
from annotation.pages.frame import Request, errors_on, next_page, page, paginate, posted, show
from annotation.projects import versions

TITLES = {
    "guidelines": _("Guidelines"),
    "training": _("Training"),
    "criteria": _("Eligibility"),
    "axes": _("Tags"),
    "terms": _("Terms"),
    "announcements": _("Announcements"),
}
MARKDOWN = ("guidelines", "training")


@dataclass(frozen=True)
class Entry:
    subject: str
    pk: int
    texts: list[Version]

    @property
    def openings(self) -> list[str]:
        """Of the original and of the translation."""
        texts = [self.texts[0].original, self.texts[0].text]
        if self.subject in MARKDOWN:
            return [html.unescape(strip_tags(markdown(text))).strip().partition("\n")[0] for text in texts]
        return texts

    @property
    def badge(self) -> SafeString:
        if any(each.stale for each in self.texts):
            return state_badge("changes_requested", str(_("The original has changed")))
        if any(each.from_preset for each in self.texts):
            return state_badge("in_review", str(_("Translated by a model")))
        if any(each.translated for each in self.texts):
            return state_badge("approved", str(_("Translated")))
        return state_badge("draft", str(_("Not translated")))


class VersionForm(forms.Form):
    def __init__(self, data: QueryDict | None, row: Versioned, language: str) -> None:
        super().__init__(data)
        self.shown = _versions(row, language)
        for name, version in self.shown.items():
            self.fields[name] = LongText(
                label=_("Your translation"),
                required=False,
                rows=min(24, 1 + version.text.count("\n") + len(version.text) // 60),
                max_length=versions.longest(row, name),
                initial=version.text if version.translated else "",
            )
            self.fields[name].widget.attrs |= {"lang": language, "dir": writing_direction(language)}
            self.fields[f"{name}_of"] = forms.CharField(
                max_length=64, initial=fingerprint(version.original), widget=forms.HiddenInput
            )

    def pairs(self) -> list[tuple[Version, forms.BoundField]]:
        return [(version, self[name]) for name, version in self.shown.items()]

    def texts(self) -> dict[str, tuple[str, str]]:
        return {name: (self.cleaned_data[name], self.cleaned_data[f"{name}_of"]) for name in self.shown}


@page("GET")
def version_list(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug)
    languages = versions.languages_of(member)
    # English is most projects' original, so it is shown only when asked for.
    others = (tag for tag in (request.user.language, *languages) if tag != catalogues.ENGLISH)
    language = next((tag for tag in (request.GET.get("in"), *others) if tag and tag in languages), "")
    only = request.GET.get("of", "")
    with catalogues.speaking(language):
        entries = [
            Entry(subject, row.pk, [row.version(name) for name in names])
            for subject in ([only] if only in TITLES else TITLES)
            for row in (versions.SUBJECTS[subject](member) if language else ())
            if (names := versions.written_fields(row))
        ]
    entries.sort(key=lambda entry: not any(each.stale for each in entry.texts))
    context = {
        "languages": languages,
        "language": language,
        "title": _("Languages"),
        "titles": TITLES,
        "only": only,
    }
    return show(request, member, "versions/list.html", rows=paginate(request, entries), **context)


@page("GET", "POST")
def edit_version(request: Request, slug: str, language: str, subject: str, pk: int) -> HttpResponse:
    member = access.enter(request.user, slug).require_manager()
    if subject not in versions.SUBJECTS or language not in catalogues.offered():
        raise Http404
    versions.require_language(member, language)
    row = get_object_or_404(versions.SUBJECTS[subject](member), pk=pk)
    form = VersionForm(posted(request), row, language)
    back = next_page(request) or f"{reverse('versions', args=[slug])}?in={language}"
    if form.is_valid():
        with errors_on(form):
            versions.save_version(request.user, member.project, subject, pk, language, form.texts())
            messages.success(request, _("Saved."))
            return HttpResponseRedirect(back)
    context = {"title": TITLES[subject], "language": language, "name": catalogues.offered()[language]}
    return show(request, member, "versions/edit.html", form=form, back=back, **context)


def _versions(row: Versioned, language: str) -> dict[str, Version]:
    with catalogues.speaking(language):
        return {name: row.version(name) for name in versions.written_fields(row)}
