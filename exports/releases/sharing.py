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
from annotation.errors import Conflict
from annotation.models import Role, User
from exports.models import Release, Variant
from exports.releases.building import folder_name
from exports.releases.errata import Entry, errata


def releases(mine: access.Standing) -> QuerySet[Release]:
    return mine.project.releases.select_related("project", "job").order_by("-pk")


def release(actor: User, slug: str, name: str) -> tuple[access.Standing, Release]:
    mine = access.enter(actor, slug)
    return mine, get_object_or_404(releases(mine), name=name)


def published() -> QuerySet[Release]:
    return Release.objects.filter(published=True).select_related("project")


def visit(visitor: User | AnonymousUser, slug: str, name: str) -> tuple[access.Standing | None, Release]:
    """Someone from outside the project has no standing, and reaches only what is published."""
    if isinstance(visitor, User) and access.projects(visitor).filter(slug=slug).exists():
        return release(visitor, slug, name)
    return None, get_object_or_404(published(), project__slug=slug, name=name)


def sees_keys(mine: access.Standing, release: Release) -> bool:
    return mine.browses_all and not is_sealed(mine, release)


def is_sealed(mine: access.Standing, release: Release) -> bool:
    """Whether it holds a question that a spot check will yet ask this analyst, or its passage."""
    passages = access.sealed_sources(mine).exclude(passage="")
    return release.items.filter(
        Q(item__in=access.sealed_from(mine)) | Q(revision__source__in=passages)
    ).exists()


def errata_for(mine: access.Standing | None, release: Release, *, every: bool = False) -> list[Entry]:
    """Refused while it is sealed: even a defect's code would steer the check."""
    if mine and is_sealed(mine, release) and not release.published:
        raise PermissionDenied(_("Its errata open to you when the spot check of its questions is finished."))
    return errata(release, notes=mine is not None and sees_keys(mine, release), every=every)


def pair(mine: access.Standing, *names: str) -> list[Release]:
    """Releases to compare, which shows their keys."""
    mine.require(Role.ADMIN, Role.ANALYST)
    found = [get_object_or_404(releases(mine), name=name) for name in names]
    if not all(sees_keys(mine, each) for each in found):
        raise PermissionDenied(_("This would show you keys that an open spot check will ask you for."))
    return found


def open_variants(mine: access.Standing, release: Release) -> list[Variant]:
    """Membership alone is not enough for keys: validators and raters may yet be asked for them."""
    if not release.item_kind.has_key or sees_keys(mine, release):
        return release.variants
    harmless = release.withhold_keys and not (release.has_dev and (mine.answers_blind or mine.browses_all))
    # An analyst gets this far only while it is sealed, and is not handed the keys even if they are published.
    return [release.published_variant] if harmless or (release.published and not mine.browses_all) else []


def downloads(release: Release, variants: list[Variant]) -> list[dict[str, Any]]:
    def url(variant: str) -> str:
        return reverse("release_file", args=[release.project.slug, release.name, variant])

    built = variants if release.ready else []
    return [release.archives[v] | {"variant": v.value, "label": v.label, "url": url(v)} for v in built]


def download(mine: access.Standing | None, release: Release, variant: str) -> FileResponse:
    """`mine` and `release` are as `visit` gives them."""
    if variant not in (release.variants if mine else [release.published_variant]):
        raise Http404
    if mine and variant not in open_variants(mine, release):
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
