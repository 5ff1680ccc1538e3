from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import NotAuthenticated
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.base import Download, Endpoint
from annotation.models import Role
from exports.api import release_shapes as shapes
from exports.models import Release
from exports.releases import comparing, errata, publishing, selection, sharing, takedowns, withdrawals
from exports.releases.building import rebuild_release
from exports.releases.freezing import freeze_release

TAGS = ["releases"]


def _described(mine: access.Standing, release: Release, status: int = 200) -> Response:
    return Response(shapes.ReleaseDetailShape(release, context={"mine": mine}).data, status)


@extend_schema(tags=TAGS)
class Releases(Endpoint):
    @extend_schema(
        summary="List releases", operation_id="releases_list", responses=shapes.ReleaseShape(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(sharing.releases(self.enter(slug)), shapes.ReleaseShape)

    @extend_schema(
        summary="Freeze a release, and start the job that builds its files",
        request=shapes.NewReleaseShape,
        responses={201: shapes.ReleaseDetailShape},
    )
    def post(self, request: Request, slug: str) -> Response:
        mine = self.enter(slug).require(Role.ADMIN)
        return _described(
            mine, freeze_release(self.actor, mine.project, **self.read(shapes.NewReleaseShape)), 201
        )


@extend_schema(tags=TAGS)
class Preview(Endpoint):
    @extend_schema(
        summary="See what a release would hold, and what is held back",
        request=shapes.PreviewRequestShape,
        responses=shapes.ReleasePreviewShape,
    )
    def post(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        asked = self.read(shapes.PreviewRequestShape)
        found = selection.preview(self.actor, project, asked, withhold_keys=asked["withhold_keys"])
        return Response(shapes.ReleasePreviewShape(found).data)


@extend_schema(tags=TAGS)
class ReleaseDetail(Endpoint):
    @extend_schema(summary="Read a release", responses=shapes.ReleaseDetailShape)
    def get(self, request: Request, slug: str, name: str) -> Response:
        return _described(*sharing.release(self.actor, slug, name))

    @extend_schema(
        summary="Publish a release, or make it private again",
        request=shapes.PublishingShape,
        responses=shapes.ReleaseDetailShape,
    )
    def patch(self, request: Request, slug: str, name: str) -> Response:
        mine, release = sharing.release(self.actor, slug, name)
        mine.require(Role.ADMIN)
        return _described(
            mine, publishing.publish_release(self.actor, release, **self.read(shapes.PublishingShape))
        )


@extend_schema(tags=TAGS)
class EndHiddenTest(Endpoint):
    @extend_schema(
        summary="Let other releases show the keys that this one withholds, for good",
        request=None,
        responses=shapes.ReleaseDetailShape,
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        mine, release = sharing.release(self.actor, slug, name)
        return _described(mine, publishing.end_hidden_test(self.actor, release))


@extend_schema(tags=TAGS)
class Rebuild(Endpoint):
    @extend_schema(summary="Build its files again", request=None, responses={202: shapes.ReleaseDetailShape})
    def post(self, request: Request, slug: str, name: str) -> Response:
        mine, release = sharing.release(self.actor, slug, name)
        return _described(mine, rebuild_release(self.actor, release), 202)


class OpenIfPublished(Download):
    permission_classes = [AllowAny]

    def reach(self, slug: str, name: str) -> tuple[access.Standing | None, Release]:
        """The standing is None for someone from outside the project."""
        if not self.actor.is_authenticated and not sharing.published().filter(project__slug=slug, name=name):
            raise NotAuthenticated
        return sharing.visit(self.actor, slug, name)


@extend_schema(tags=TAGS)
class ReleaseFile(OpenIfPublished):
    @extend_schema(
        summary="Download the ZIP of the variant “full” or “public”",
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str, name: str, variant: str) -> FileResponse:
        mine, release = self.reach(slug, name)
        if not self.actor.is_authenticated and variant != release.published_variant:
            raise NotAuthenticated
        return sharing.download(mine, release, variant)


@extend_schema(tags=TAGS)
class Errata(OpenIfPublished):
    @extend_schema(
        summary="List a release's errata",
        parameters=[shapes.ErrataQueryShape],
        responses=shapes.ErratumShape(many=True),
    )
    def get(self, request: Request, slug: str, name: str) -> Response:
        mine, release = self.reach(slug, name)
        query = shapes.ErrataQueryShape(data=request.query_params)
        query.is_valid(raise_exception=True)
        entries = sharing.errata_for(mine, release, every=query.validated_data["all"])
        return self.listing_of(entries, shapes.ErratumShape)

    @extend_schema(
        summary="Report a defect, and send the item to review",
        request=shapes.NewErratumShape,
        responses={201: shapes.ErratumShape},
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        if not self.actor.is_authenticated:
            raise NotAuthenticated
        mine, release = sharing.release(self.actor, slug, name)
        mine.require(Role.ADMIN, Role.ANALYST)
        entry = errata.report_erratum(self.actor, release, **self.read(shapes.NewErratumShape))
        return Response(shapes.ErratumShape(entry).data, 201)


@extend_schema(tags=TAGS)
class Withdrawal(Endpoint):
    @extend_schema(
        summary="Withdraw an erratum", request=shapes.ErratumWithdrawalShape, responses=shapes.ErratumShape
    )
    def post(self, request: Request, slug: str, name: str, erratum: str) -> Response:
        mine, release = sharing.release(self.actor, slug, name)
        mine.require(Role.ADMIN, Role.ANALYST)
        reason = self.read(shapes.ErratumWithdrawalShape)["reason"]
        entry = withdrawals.withdraw_erratum(self.actor, release, erratum, reason)
        return Response(shapes.ErratumShape(entry).data)


@extend_schema(tags=TAGS)
class Compare(Endpoint):
    @extend_schema(
        summary="List what was added, removed and changed since another release",
        parameters=[OpenApiParameter("page", int)],
        responses=shapes.ComparisonShape,
    )
    def get(self, request: Request, slug: str, name: str, earlier: str) -> Response:
        old, new = sharing.pair(self.enter(slug), earlier, name)
        found = comparing.compare(old, new)
        response = self.listing(
            found.differences,
            lambda page: shapes.DifferenceShape(comparing.details(old, new, page), many=True).data,
        )
        response.data["counts"] = found.counts
        return response


@extend_schema(tags=TAGS)
class Takedowns(Endpoint):
    @extend_schema(summary="List takedowns", responses=shapes.TakedownShape(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(takedowns.takedowns(self.enter(slug)), shapes.TakedownShape)

    @extend_schema(
        summary="Remove a picture or a text for legal reasons, for good",
        request=shapes.NewTakedownShape,
        responses={201: shapes.TakedownShape},
    )
    def post(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        takedown = takedowns.take_down(self.actor, project, **self.read(shapes.NewTakedownShape))
        return Response(shapes.TakedownShape(takedown).data, 201)
