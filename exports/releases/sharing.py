"""Who may see and download a release."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage
from django.db.models import Q, QuerySet
from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _

from annotation import access
from annotation.core.errors import Conflict
from annotation.models import Role, User
from exports.errata.entries import ErratumEntry, errata
from exports.models import Release, Variant
from exports.releases.building import folder_name


def releases(member: access.Member) -> QuerySet[Release]:
    return member.project.releases.select_related("project", "job").order_by("-pk")


def release(actor: User, slug: str, name: str) -> tuple[access.Member, Release]:
    member = access.enter(actor, slug)
    return member, get_object_or_404(releases(member), name=name)


def published() -> QuerySet[Release]:
    return Release.objects.filter(published=True).select_related("project")


def visit(visitor: User | AnonymousUser, slug: str, name: str) -> tuple[access.Member | None, Release]:
    """Someone from outside the project has no standing, and reaches only what is published."""
    if isinstance(visitor, User) and access.projects(visitor).filter(slug=slug).exists():
        return release(visitor, slug, name)
    return None, get_object_or_404(published(), project__slug=slug, name=name)


def sees_keys(member: access.Member, release: Release) -> bool:
    return member.browses_all and not is_sealed(member, release)


def is_sealed(member: access.Member, release: Release) -> bool:
    """Whether it holds a question that a spot check will yet ask this analyst, or its passage."""
    passages = access.sealed_sources(member).exclude(passage="")
    return release.items.filter(
        Q(item__in=access.sealed_from(member)) | Q(revision__source__in=passages)
    ).exists()


def errata_for(member: access.Member | None, release: Release, *, every: bool = False) -> list[ErratumEntry]:
    """Refused while it is sealed: even a defect's code would steer the check."""
    if member and is_sealed(member, release) and not release.published:
        raise PermissionDenied(_("Its errata open to you when the spot check of its items is finished."))
    return errata(release, notes=member is not None and sees_keys(member, release), every=every)


def pair(member: access.Member, *names: str) -> list[Release]:
    """Releases to compare, which shows their keys."""
    member.require(Role.ADMIN, Role.ANALYST)
    found = [get_object_or_404(releases(member), name=name) for name in names]
    if not all(sees_keys(member, each) for each in found):
        raise PermissionDenied(_("This would show you keys that an open spot check will ask you for."))
    return found


def open_variants(member: access.Member, release: Release) -> list[Variant]:
    """Membership alone is not enough for keys: validators and raters may yet be asked for them."""
    if not (release.item_kind.has_key or release.extra_columns) or sees_keys(member, release):
        return release.variants
    harmless = release.withhold_keys and not (
        release.has_dev and (member.answers_blind or member.browses_all)
    )
    # An analyst gets this far only while it is sealed, and is not handed the keys even if they are published.
    return [release.published_variant] if harmless or (release.published and not member.browses_all) else []


def downloads(release: Release, variants: list[Variant]) -> list[dict[str, Any]]:
    def url(variant: str) -> str:
        return reverse("release_file", args=[release.project.slug, release.name, variant])

    built = variants if release.ready else []
    return [release.archives[v] | {"variant": v.value, "label": v.label, "url": url(v)} for v in built]


def download(member: access.Member | None, release: Release, variant: str) -> FileResponse:
    """`member` and `release` are as `visit` gives them."""
    if variant not in (release.variants if member else [release.published_variant]):
        raise Http404
    if member and variant not in open_variants(member, release):
        raise PermissionDenied(_("These files hold keys that your role may not see."))
    if not release.ready:
        raise Conflict(_("The files of this release are not built yet. Try again in a minute."))
    try:
        file = default_storage.open(release.archives[variant]["stored"])
    except FileNotFoundError as error:
        raise Conflict(_("The file is gone from storage. An admin can build it again.")) from error
    response = FileResponse(file, as_attachment=True, filename=f"{folder_name(release, variant)}.zip")
    # No copy on the way may outlive a takedown.
    response["Cache-Control"] = "private, no-store"
    return response
