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
from exports.api import release_serializers
from exports.errata import withdrawals
from exports.errata.entries import report_erratum
from exports.models import Release
from exports.releases import comparing, publishing, selection, sharing
from exports.releases.building import rebuild_release
from exports.releases.freezing import freeze_release
from exports.takedowns import taking_down

TAGS = ["releases"]


def _described(member: access.Member, release: Release, status: int = 200) -> Response:
    return Response(
        release_serializers.ReleaseDetailSerializer(release, context={"member": member}).data, status
    )


@extend_schema(tags=TAGS)
class Releases(Endpoint):
    @extend_schema(
        summary="List releases",
        operation_id="releases_list",
        responses=release_serializers.ReleaseSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(sharing.releases(self.enter(slug)), release_serializers.ReleaseSerializer)

    @extend_schema(
        summary="Freeze a release, and start the job that builds its files",
        request=release_serializers.NewReleaseSerializer,
        responses={201: release_serializers.ReleaseDetailSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require(Role.ADMIN)
        release = freeze_release(
            self.actor, member.project, **self.read(release_serializers.NewReleaseSerializer)
        )
        return _described(member, release, 201)


@extend_schema(tags=TAGS)
class PreviewView(Endpoint):
    @extend_schema(
        summary="See what a release would hold, and what is held back",
        request=release_serializers.PreviewRequestSerializer,
        responses=release_serializers.ReleasePreviewSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        asked = self.read(release_serializers.PreviewRequestSerializer)
        found = selection.preview(self.actor, project, asked, withhold_keys=asked["withhold_keys"])
        return Response(release_serializers.ReleasePreviewSerializer(found).data)


@extend_schema(tags=TAGS)
class ReleaseDetail(Endpoint):
    @extend_schema(summary="Read a release", responses=release_serializers.ReleaseDetailSerializer)
    def get(self, request: Request, slug: str, name: str) -> Response:
        return _described(*sharing.release(self.actor, slug, name))

    @extend_schema(
        summary="Publish a release, or make it private again",
        request=release_serializers.PublishingSerializer,
        responses=release_serializers.ReleaseDetailSerializer,
    )
    def patch(self, request: Request, slug: str, name: str) -> Response:
        member, release = sharing.release(self.actor, slug, name)
        member.require(Role.ADMIN)
        changed = publishing.publish_release(
            self.actor, release, **self.read(release_serializers.PublishingSerializer)
        )
        return _described(member, changed)


@extend_schema(tags=TAGS)
class EndHiddenTest(Endpoint):
    @extend_schema(
        summary="Let other releases show the keys that this one withholds, for good",
        request=None,
        responses=release_serializers.ReleaseDetailSerializer,
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        member, release = sharing.release(self.actor, slug, name)
        return _described(member, publishing.end_hidden_test(self.actor, release))


@extend_schema(tags=TAGS)
class Rebuild(Endpoint):
    @extend_schema(
        summary="Build its files again",
        request=None,
        responses={202: release_serializers.ReleaseDetailSerializer},
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        member, release = sharing.release(self.actor, slug, name)
        return _described(member, rebuild_release(self.actor, release), 202)


class OpenIfPublished(Download):
    permission_classes = [AllowAny]

    def reach(self, slug: str, name: str) -> tuple[access.Member | None, Release]:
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
        member, release = self.reach(slug, name)
        if not self.actor.is_authenticated and variant != release.published_variant:
            raise NotAuthenticated
        return sharing.download(member, release, variant)


@extend_schema(tags=TAGS)
class Errata(OpenIfPublished):
    @extend_schema(
        summary="List a release's errata",
        parameters=[release_serializers.ErrataQuerySerializer],
        responses=release_serializers.ErratumSerializer(many=True),
    )
    def get(self, request: Request, slug: str, name: str) -> Response:
        member, release = self.reach(slug, name)
        query = self.read_query(release_serializers.ErrataQuerySerializer)
        entries = sharing.errata_for(member, release, every=query["all"])
        return self.listing_of(entries, release_serializers.ErratumSerializer)

    @extend_schema(
        summary="Report a defect, and send the item to review",
        request=release_serializers.NewErratumSerializer,
        responses={201: release_serializers.ErratumSerializer},
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        if not self.actor.is_authenticated:
            raise NotAuthenticated
        member, release = sharing.release(self.actor, slug, name)
        member.require(Role.ADMIN, Role.ANALYST)
        entry = report_erratum(self.actor, release, **self.read(release_serializers.NewErratumSerializer))
        return Response(release_serializers.ErratumSerializer(entry).data, 201)


@extend_schema(tags=TAGS)
class Withdrawal(Endpoint):
    @extend_schema(
        summary="Withdraw an erratum",
        request=release_serializers.ErratumWithdrawalSerializer,
        responses=release_serializers.ErratumSerializer,
    )
    def post(self, request: Request, slug: str, name: str, erratum: str) -> Response:
        member, release = sharing.release(self.actor, slug, name)
        member.require(Role.ADMIN, Role.ANALYST)
        reason = self.read(release_serializers.ErratumWithdrawalSerializer)["reason"]
        entry = withdrawals.withdraw_erratum(self.actor, release, erratum, reason)
        return Response(release_serializers.ErratumSerializer(entry).data)


@extend_schema(tags=TAGS)
class Compare(Endpoint):
    @extend_schema(
        summary="List what was added, removed and changed since another release",
        parameters=[OpenApiParameter("page", int)],
        responses=release_serializers.ComparisonSerializer,
    )
    def get(self, request: Request, slug: str, name: str, earlier: str) -> Response:
        old, new = sharing.pair(self.enter(slug), earlier, name)
        found = comparing.compare(old, new)
        response = self.listing(
            found.differences,
            lambda page: (
                release_serializers.DifferenceSerializer(comparing.details(old, new, page), many=True).data
            ),
        )
        response.data["counts"] = found.counts
        return response


@extend_schema(tags=TAGS)
class Takedowns(Endpoint):
    @extend_schema(summary="List takedowns", responses=release_serializers.TakedownSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(
            taking_down.takedowns(self.enter(slug)), release_serializers.TakedownSerializer
        )

    @extend_schema(
        summary="Remove a picture or a text for legal reasons, for good",
        request=release_serializers.NewTakedownSerializer,
        responses={201: release_serializers.TakedownSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        takedown = taking_down.take_down(
            self.actor, project, **self.read(release_serializers.NewTakedownSerializer)
        )
        return Response(release_serializers.TakedownSerializer(takedown).data, 201)
