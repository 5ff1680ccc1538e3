from django.http import HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Download, Endpoint, PlainSerializer
from annotation.models import Role
from evaluation import access
from evaluation.audit.outcomes import remainder, tables
from evaluation.audit.outcomes.corrected_release import freeze_corrected
from evaluation.audit.outcomes.findings import find_audit, spot_checks
from evaluation.audit.outcomes.progress import progress
from exports.api.release_serializers import ReleaseSerializer
from review.api.tables import FILE, table_file


class AuditBoundSerializer(PlainSerializer):
    sample = serializers.IntegerField(help_text="The spot check that it rests on.")
    items = serializers.IntegerField(help_text="How many a corrected release would hold.")
    defects = serializers.IntegerField(help_text="The most that are defective, with 95% confidence.")
    rate = serializers.FloatField()
    uncovered = serializers.IntegerField(help_text="Items that could not be drawn, counted among `defects`.")


class AuditProgressSerializer(PlainSerializer):
    statuses = serializers.DictField(child=serializers.IntegerField())
    corrected = serializers.IntegerField()
    begun = serializers.IntegerField(help_text="Unreviewed items that have part of their quorum.")
    reviewed = serializers.IntegerField(help_text="In order of doubt, so no defect rate follows from it.")
    found = serializers.IntegerField()
    recent_reviewed = serializers.IntegerField()
    recent_found = serializers.IntegerField()
    curve = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()), help_text="[reviewed, found] pairs."
    )


class AuditOutcomeSerializer(PlainSerializer):
    progress = AuditProgressSerializer()
    samples = serializers.ListField(
        child=serializers.IntegerField(), help_text="Its spot checks, newest first."
    )
    bound = AuditBoundSerializer(allow_null=True, help_text="Null until a spot check is finished.")


class AuditCheckSerializer(PlainSerializer):
    id = serializers.IntegerField(read_only=True, help_text="As in `/api/samples/{id}/`.")
    size = serializers.IntegerField(
        default=remainder.SIZE, min_value=1, help_text="At most all that are left."
    )


class CorrectedReleaseSerializer(PlainSerializer):
    name = serializers.CharField()


@extend_schema(tags=["audits"])
class OutcomeView(Endpoint):
    @extend_schema(summary="What an audit has found, and its bound", responses=AuditOutcomeSerializer)
    def get(self, request: Request, slug: str, name: str) -> Response:
        audit = find_audit(self.actor, slug, name)[1]
        samples = [sample.pk for sample in spot_checks(audit)]
        outcome = {"progress": progress(audit), "samples": samples, "bound": remainder.bound(audit)}
        return Response(AuditOutcomeSerializer(outcome).data)


@extend_schema(tags=["audits"])
class SpotCheckView(Endpoint):
    @extend_schema(
        summary="Draw a spot check of the items that an audit has left",
        request=AuditCheckSerializer,
        responses={201: AuditCheckSerializer},
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        audit = find_audit(self.actor, slug, name)[1]
        sample = remainder.check_remainder(self.actor, audit, **self.read(AuditCheckSerializer))
        return Response(AuditCheckSerializer(sample).data, 201)


@extend_schema(tags=["audits"])
class CorrectedReleaseView(Endpoint):
    @extend_schema(
        summary="Freeze an audited release's items again, as corrected",
        request=CorrectedReleaseSerializer,
        responses={201: ReleaseSerializer},
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        member, audit = find_audit(self.actor, slug, name)
        member.require(Role.ADMIN)
        release = freeze_corrected(self.actor, audit, **self.read(CorrectedReleaseSerializer))
        return Response(ReleaseSerializer(release).data, 201)


@extend_schema(tags=["audits"])
class TableView(Download):
    @extend_schema(
        summary="Download an audit's report, its defects by tag, or models' scores before and after",
        parameters=[
            OpenApiParameter("table", location="path", enum=list(tables.TABLES)),
            OpenApiParameter("extension", location="path", enum=["jsonl", "csv", "xlsx"]),
        ],
        responses=FILE,
    )
    def get(self, request: Request, slug: str, name: str, table: str, extension: str) -> HttpResponseBase:
        member, audit = find_audit(self.actor, slug, name)
        access.require_keys(member, audit.release)
        rows, stem = tables.TABLES[table](audit), f"{slug}-{name}-audit-{table}"
        if extension != "jsonl":
            return table_file(tables.as_cells(rows), stem, extension)
        headers = {"Content-Disposition": content_disposition_header(True, f"{stem}.jsonl")}
        return StreamingHttpResponse(tables.as_lines(rows), "application/x-ndjson", headers=headers)
