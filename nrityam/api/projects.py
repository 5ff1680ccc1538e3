"""Listing and creating projects. It lives here because a preset spans the apps."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.base import Endpoint, Text
from annotation.api.settings import ProjectSerializer
from annotation.projects.configuration import require_founder
from nrityam import presets


class NewProjectSerializer(ProjectSerializer):
    slug = serializers.CharField()
    preset = Text(help_text=f"One of {', '.join(presets.NAMES)}. Without it, the project starts empty.")

    class Meta(ProjectSerializer.Meta):
        fields = (*ProjectSerializer.Meta.fields, "preset")  # type: ignore[assignment]


@extend_schema(tags=["projects"])
class Projects(Endpoint):
    @extend_schema(summary="List your projects", responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.listing_of(access.projects(self.actor), ProjectSerializer)

    @extend_schema(
        summary="Create a project", request=NewProjectSerializer, responses={201: ProjectSerializer}
    )
    def post(self, request: Request) -> Response:
        require_founder(self.actor)
        project = presets.start_project(self.actor, **self.read(NewProjectSerializer))
        return Response(ProjectSerializer(project).data, 201)
