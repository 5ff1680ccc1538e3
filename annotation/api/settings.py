from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, LocaleCode, PlainSerializer
from annotation.core.answer_formats import FORMATS
from annotation.models import Axis, Criterion, GlossaryTerm, Locale, Project, Role, Term
from annotation.projects import configuration, guidelines
from annotation.projects.configuration import SettingsTable


class ProjectSerializer(serializers.ModelSerializer[Project]):
    formats = serializers.ListField(
        child=serializers.ChoiceField(list(FORMATS)), required=False, max_length=len(FORMATS)
    )
    format_targets = serializers.DictField(
        child=serializers.IntegerField(min_value=0, max_value=100),
        required=False,
        help_text="By format, its percentage of each locale's target.",
    )

    class Meta:
        model = Project
        fields = ("slug", "kind", *configuration.PROJECT_SETTINGS, "is_demo")
        read_only_fields = ("slug", "is_demo")

    def to_representation(self, instance: Project) -> dict[str, Any]:
        data = super().to_representation(instance)
        return {name: data[name] for name in configuration.settings_in(instance, data)}


class AxisCode(serializers.SlugRelatedField[Axis]):
    def get_queryset(self) -> Any:
        project = self.context.get("project")
        return project.axes.all() if project else Axis.objects.none()

    def to_internal_value(self, data: Any) -> Axis:
        return super().to_internal_value(serializers.CharField().run_validation(data))


class LocaleSerializer(serializers.ModelSerializer[Locale]):
    locale = serializers.CharField(source="code", read_only=True)

    class Meta:
        model = Locale
        fields = ("id", "locale", *configuration.LOCALES.fields)


class AxisSerializer(serializers.ModelSerializer[Axis]):
    class Meta:
        model = Axis
        fields = ("id", *configuration.AXES.fields)


class TermSerializer(serializers.ModelSerializer[Term]):
    axis = AxisCode(slug_field="code", queryset=Axis.objects.none())
    locale = LocaleCode(required=False, allow_null=True)

    class Meta:
        model = Term
        fields = ("id", *configuration.TERMS.fields)


class GlossaryTermSerializer(serializers.ModelSerializer[GlossaryTerm]):
    locale = LocaleCode()

    class Meta:
        model = GlossaryTerm
        fields = ("id", *configuration.GLOSSARY.fields)


class CriterionSerializer(serializers.ModelSerializer[Criterion]):
    class Meta:
        model = Criterion
        fields = ("id", *configuration.CRITERIA.fields)


class ChangedPassageSerializer(PlainSerializer):
    heading = serializers.CharField()
    pieces = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text='Each is ["equal", "delete" or "insert", text].',
    )


class GuidelineSerializer(PlainSerializer):
    version = serializers.IntegerField(read_only=True)
    text = serializers.CharField()


@extend_schema(tags=["projects"])
class ProjectDetail(Endpoint):
    @extend_schema(summary="Read a project's settings", responses=ProjectSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return Response(ProjectSerializer(self.enter(slug).project).data)

    @extend_schema(
        summary="Change a project's settings", request=ProjectSerializer, responses=ProjectSerializer
    )
    def patch(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        changed = configuration.change_project(
            self.actor, project, **self.read(ProjectSerializer, partial=True)
        )
        return Response(ProjectSerializer(changed).data)


@extend_schema(tags=["projects"])
class Guidelines(Endpoint):
    @extend_schema(summary="Read the current guidelines", responses=GuidelineSerializer)
    def get(self, request: Request, slug: str) -> Response:
        if not (guideline := configuration.current_guideline(self.enter(slug).project.pk)):
            raise Http404
        return Response(GuidelineSerializer(guideline).data)

    @extend_schema(
        summary="Publish a new version", request=GuidelineSerializer, responses=GuidelineSerializer
    )
    def put(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        guideline = configuration.publish_guideline(self.actor, project, **self.read(GuidelineSerializer))
        return Response(GuidelineSerializer(guideline).data)


@extend_schema(tags=["projects"])
class GuidelineChanges(Endpoint):
    @extend_schema(summary="What has changed since a version", responses=ChangedPassageSerializer(many=True))
    def get(self, request: Request, slug: str, version: int) -> Response:
        return self.listing_of(
            guidelines.changes_since(self.enter(slug), version)[1], ChangedPassageSerializer
        )


def table_routes(table: SettingsTable, serializer: Any) -> list[URLPattern]:
    """Members read a table, and admins write it. Leads write their glossaries."""

    @extend_schema(tags=["projects"])
    class Rows(Endpoint):
        @extend_schema(summary=f"List {table.name}", responses=serializer(many=True))
        def get(self, request: Request, slug: str) -> Response:
            return self.listing_of(table.rows(self.enter(slug).project), serializer)

        @extend_schema(summary=f"Add to {table.name}", request=serializer, responses={201: serializer})
        def post(self, request: Request, slug: str) -> Response:
            member = table.require_editor(self.enter(slug))
            saved = configuration.save_row(self.actor, member.project, table, self.read(serializer, member))
            return Response(serializer(saved).data, 201)

    @extend_schema(tags=["projects"])
    class Row(Endpoint):
        http_method_names = ["patch", "options", *(["delete"] if table.deletable else [])]

        @extend_schema(summary=f"Change one of {table.name}", request=serializer, responses=serializer)
        def patch(self, request: Request, slug: str, pk: int) -> Response:
            member = self.enter(slug)
            row = get_object_or_404(table.editable_rows(member), pk=pk)
            values = self.read(serializer, member, partial=True)
            saved = configuration.save_row(self.actor, member.project, table, values, row)
            return Response(serializer(saved).data)

        @extend_schema(summary=f"Delete one of {table.name}", responses={204: None})
        def delete(self, request: Request, slug: str, pk: int) -> Response:
            member = self.enter(slug)
            row = get_object_or_404(table.editable_rows(member), pk=pk)
            configuration.delete_row(self.actor, member.project, table, row)
            return Response(status=204)

    route = f"projects/<slug:slug>/{table.name}/"
    return [
        path(route, Rows.as_view(), name=f"api_{table.name}"),
        path(f"{route}<int:pk>/", Row.as_view(), name=f"api_{table.name}_row"),
    ]


TABLE_ROUTES = [
    *table_routes(configuration.LOCALES, LocaleSerializer),
    *table_routes(configuration.AXES, AxisSerializer),
    *table_routes(configuration.TERMS, TermSerializer),
    *table_routes(configuration.GLOSSARY, GlossaryTermSerializer),
    *table_routes(configuration.CRITERIA, CriterionSerializer),
]
