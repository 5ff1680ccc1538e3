"""The list of releases, one release, its public page, and comparing two."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation import access
from annotation.core.defects import defect_choices
from annotation.items.sending import MAX_NOTE
from annotation.jobs.many_items import QUICK
from annotation.models import Role
from annotation.pages.forms import LongText
from annotation.pages.frame import Request, errors_on, page, paginate, posted, show
from exports.errata import withdrawals
from exports.errata.entries import report_erratum
from exports.formats import citation
from exports.models import HoldReason, Release
from exports.releases import comparing, publishing, sharing
from exports.releases.building import rebuild_release
from exports.releases.contents import describe, takedown_notices
from exports.releases.selection import MODALITIES

LISTED = _("The erratum is listed, and no new release holds the item until it is reviewed.")


class ErratumForm(forms.Form):
    item = forms.CharField(label=_("The item's id"), max_length=100)
    defects = forms.MultipleChoiceField(label=_("What is wrong"), widget=forms.CheckboxSelectMultiple)
    note = LongText(
        label=_("Note"),
        required=False,
        help_text=_("Its validators and its author read it. The public does not."),
        rows=2,
        max_length=MAX_NOTE,
    )

    def __init__(self, release: Release, data: Any) -> None:
        super().__init__(data)
        self.fields["defects"].choices = defect_choices(release.item_kind)  # type: ignore[attr-defined]


class WithdrawalForm(forms.Form):
    reason = LongText(
        label=_("Reason"),
        help_text=_("It goes in the item's history. The public does not read it."),
        rows=2,
        max_length=MAX_NOTE,
    )


def _choose_language(member: access.Member) -> None:
    """The controls of admins and analysts are English, as is what they store, so their whole page is."""
    if member.browses_all:
        translation.deactivate()


@page("GET")
def release_list(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug)
    _choose_language(member)
    rows = paginate(request, sharing.releases(member).prefetch_related("marks"))
    return show(request, member, "exports/releases.html", rows=rows)


@page("GET", "POST")
def release_page(request: Request, slug: str, name: str) -> HttpResponse:
    member, release = sharing.release(request.user, slug, name)
    _choose_language(member)
    if request.method == "POST":
        member.require(Role.ADMIN, Role.ANALYST)
    form = ErratumForm(release, posted(request))
    if form.is_valid():
        with errors_on(form):
            report_erratum(request.user, release, **form.cleaned_data)
            messages.success(request, LISTED)
            return redirect("release", slug, name)
    # Finding them reads every item of the project, so a large one's page asks for them once it is shown.
    later = not request.htmx and member.project.items.count() > QUICK
    return show(
        request,
        member,
        "exports/release.html",
        form=form,
        downloads=sharing.downloads(release, sharing.open_variants(member, release)),
        held_back=[(HoldReason(code).label, n) for code, n in sorted(release.facts["held_back"].items())],
        modalities=MODALITIES,
        leaks=publishing.leaks(release) if member.is_admin and not later else [],
        leaks_follow=member.is_admin and later,
        earlier=sharing.releases(member).filter(pk__lt=release.pk).first(),
        **_beside(request, member, release),
    )


@page("GET", "POST")
def withdraw_erratum(request: Request, slug: str, name: str, erratum: str) -> HttpResponse:
    member, release = sharing.release(request.user, slug, name)
    entry = withdrawals.find_erratum(member, release, erratum)
    form = WithdrawalForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            withdrawals.withdraw_erratum(request.user, release, erratum, **form.cleaned_data)
            messages.success(request, _("The erratum is withdrawn."))
            return redirect("release", slug, name)
    return show(request, member, "exports/withdraw_erratum.html", form=form, release=release, entry=entry)


@never_cache
@require_safe
def public_page(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    release = get_object_or_404(sharing.published(), project__slug=slug, name=name)
    downloads = sharing.downloads(release, [release.published_variant])
    return show(request, None, "exports/public.html", downloads=downloads, **_beside(request, None, release))


def _beside(request: HttpRequest, member: access.Member | None, release: Release) -> dict[str, Any]:
    try:
        entries = sharing.errata_for(member, release, every=True)
        standing = sum(entry.stands for entry in entries)
        listed: dict[str, Any] = {"rows": paginate(request, entries), "standing": standing}
    except PermissionDenied as refusal:
        listed = {"sealed": str(refusal)}
    return listed | {
        "release": release,
        "bibtex": citation.bibtex(describe(release, release.published_variant, recounted=False)),
        "contributors": citation.names(release.facts),
        "takedowns": takedown_notices(release),
    }


@page("POST")
def publish(request: Request, slug: str, name: str) -> HttpResponse:
    release = sharing.release(request.user, slug, name)[1]
    publishing.publish_release(request.user, release, request.POST.get("published") == "yes")
    return redirect("release", slug, name)


@page("POST")
def end_hidden_test(request: Request, slug: str, name: str) -> HttpResponse:
    publishing.end_hidden_test(request.user, sharing.release(request.user, slug, name)[1])
    return redirect("release", slug, name)


@page("POST")
def rebuild(request: Request, slug: str, name: str) -> HttpResponse:
    rebuild_release(request.user, sharing.release(request.user, slug, name)[1])
    return redirect("release", slug, name)


@page("GET")
def compare(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require(Role.ADMIN, Role.ANALYST)
    names = list(sharing.releases(member).values_list("name", flat=True))
    if len(names) < 2:
        return show(request, member, "exports/compare.html")
    old, new = sharing.pair(member, request.GET.get("old") or names[1], request.GET.get("new") or names[0])
    found = comparing.compare(old, new)
    rows = paginate(request, found.differences)
    return show(
        request,
        member,
        "exports/compare.html",
        names=names,
        old=old,
        new=new,
        counts=found.counts,
        rows=rows,
        details=comparing.details(old, new, list(rows)),
        kinds=comparing.KINDS,
    )
