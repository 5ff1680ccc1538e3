"""Serving the OpenAPI document."""

import functools
import threading
from typing import Any

from django.http import HttpResponse
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer2, OpenApiYamlRenderer
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.views import APIView

_making = threading.Lock()


@functools.cache
def _rendered(format: str) -> Any:
    renderer = next(each for each in Document.renderer_classes if each.format == format)
    return renderer().render(SchemaGenerator().get_schema(public=True), renderer_context={})


class Document(APIView):
    """Made once, since it takes a second and anyone may ask for it."""

    authentication_classes = []
    permission_classes = [AllowAny]
    renderer_classes = [OpenApiJsonRenderer2, OpenApiYamlRenderer]

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        renderer = request.accepted_renderer
        with _making:
            return HttpResponse(_rendered(renderer.format), content_type=renderer.media_type)
