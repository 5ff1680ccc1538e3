from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import guidelines, projects
from annotation.api.base import Body, Endpoint, LocaleCode
from annotation.models import Axis, Criterion, GlossaryTerm, Locale, Project, Role, Term
from annotation.projects import Table


class ProjectShape(serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        fields = ("slug", "kind", *projects.PROJECT_SETTINGS, "is_demo")
        read_only_fields = ("slug", "is_demo")

    def to_representation(self, instance: Project) -> dict[str, Any]:
        data = super().to_representation(instance)
        return {name: data[name] for name in projects.settings_in(instance, data)}


class AxisCode(serializers.SlugRelatedField[Axis]):
    def get_queryset(self) -> Any:
        project = self.context.get("project")
        return project.axes.all() if project else Axis.objects.none()

    def to_internal_value(self, data: Any) -> Axis:
        return super().to_internal_value(serializers.CharField().run_validation(data))


class LocaleShape(serializers.ModelSerializer[Locale]):
    locale = serializers.CharField(source="code", read_only=True)

    class Meta:
        model = Locale
        fields = ("id", "locale", *projects.LOCALES.fields)


class AxisShape(serializers.ModelSerializer[Axis]):
    class Meta:
        model = Axis
        fields = ("id", *projects.AXES.fields)


class TermShape(serializers.ModelSerializer[Term]):
    axis = AxisCode(slug_field="code", queryset=Axis.objects.none())
    locale = LocaleCode(required=False, allow_null=True)

    class Meta:
        model = Term
        fields = ("id", *projects.TERMS.fields)


class GlossaryTermShape(serializers.ModelSerializer[GlossaryTerm]):
    locale = LocaleCode()

    class Meta:
        model = GlossaryTerm
        fields = ("id", *projects.GLOSSARY.fields)


class CriterionShape(serializers.ModelSerializer[Criterion]):
    class Meta:
        model = Criterion
        fields = ("id", *projects.CRITERIA.fields)


class ChangedPassageShape(Body):
    heading = serializers.CharField()
    pieces = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text='Each is ["equal", "delete" or "insert", text].',
    )


class GuidelineShape(Body):
    version = serializers.IntegerField(read_only=True)
    text = serializers.CharField()


@extend_schema(tags=["projects"])
class ProjectDetail(Endpoint):
    @extend_schema(summary="Read a project's settings", responses=ProjectShape)
    def get(self, request: Request, slug: str) -> Response:
        return Response(ProjectShape(self.enter(slug).project).data)

    @extend_schema(summary="Change a project's settings", request=ProjectShape, responses=ProjectShape)
    def patch(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        return Response(
            ProjectShape(
                projects.change_project(self.actor, project, **self.read(ProjectShape, partial=True))
            ).data
        )


@extend_schema(tags=["projects"])
class Guidelines(Endpoint):
    @extend_schema(summary="Read the current guidelines", responses=GuidelineShape)
    def get(self, request: Request, slug: str) -> Response:
        if not (guideline := projects.current_guideline(self.enter(slug).project.pk)):
            raise Http404
        return Response(GuidelineShape(guideline).data)

    @extend_schema(summary="Publish a new version", request=GuidelineShape, responses=GuidelineShape)
    def put(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        return Response(
            GuidelineShape(projects.publish_guideline(self.actor, project, **self.read(GuidelineShape))).data
        )


@extend_schema(tags=["projects"])
class GuidelineChanges(Endpoint):
    @extend_schema(summary="What has changed since a version", responses=ChangedPassageShape(many=True))
    def get(self, request: Request, slug: str, version: int) -> Response:
        return self.listing_of(guidelines.changes_since(self.enter(slug), version)[1], ChangedPassageShape)


def table_routes(table: Table, shape: Any) -> list[URLPattern]:
    """Members read a table, and admins write it."""

    @extend_schema(tags=["projects"])
    class Rows(Endpoint):
        @extend_schema(summary=f"List {table.name}", responses=shape(many=True))
        def get(self, request: Request, slug: str) -> Response:
            return self.listing_of(table.rows(self.enter(slug).project), shape)

        @extend_schema(summary=f"Add to {table.name}", request=shape, responses={201: shape})
        def post(self, request: Request, slug: str) -> Response:
            mine = self.enter(slug).require(Role.ADMIN)
            return Response(
                shape(projects.save_row(self.actor, mine.project, table, self.read(shape, mine))).data, 201
            )

    @extend_schema(tags=["projects"])
    class Row(Endpoint):
        http_method_names = ["patch", "options", *(["delete"] if table.deletable else [])]

        @extend_schema(summary=f"Change one of {table.name}", request=shape, responses=shape)
        def patch(self, request: Request, slug: str, pk: int) -> Response:
            mine = self.enter(slug).require(Role.ADMIN)
            row = get_object_or_404(table.rows(mine.project), pk=pk)
            values = self.read(shape, mine, partial=True)
            return Response(shape(projects.save_row(self.actor, mine.project, table, values, row)).data)

        @extend_schema(summary=f"Delete one of {table.name}", responses={204: None})
        def delete(self, request: Request, slug: str, pk: int) -> Response:
            project = self.enter(slug).require(Role.ADMIN).project
            projects.delete_row(self.actor, project, table, get_object_or_404(table.rows(project), pk=pk))
            return Response(status=204)

    route = f"projects/<slug:slug>/{table.name}/"
    return [
        path(route, Rows.as_view(), name=f"api_{table.name}"),
        path(f"{route}<int:pk>/", Row.as_view(), name=f"api_{table.name}_row"),
    ]


TABLE_ROUTES = [
    *table_routes(projects.LOCALES, LocaleShape),
    *table_routes(projects.AXES, AxisShape),
    *table_routes(projects.TERMS, TermShape),
    *table_routes(projects.GLOSSARY, GlossaryTermShape),
    *table_routes(projects.CRITERIA, CriterionShape),
]
