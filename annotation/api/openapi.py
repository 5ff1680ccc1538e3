from typing import Any

from drf_spectacular.openapi import AutoSchema
from rest_framework.serializers import ListSerializer

from annotation.api.limits import ENTRIES, limit_fields


class Schema(AutoSchema):
    """States the limits that `Endpoint.read` applies."""

    def resolve_serializer(self, serializer: Any, direction: Any, bypass_extensions: bool = False) -> Any:
        if direction != "request":
            return super().resolve_serializer(serializer, direction, bypass_extensions)
        body = serializer() if isinstance(serializer, type) else serializer
        limit_fields(body)
        component = super().resolve_serializer(body, direction, bypass_extensions)
        # It reads the validators of every field but a list of objects.
        for name, field in body.fields.items():
            if isinstance(field, ListSerializer) and name in ENTRIES:
                component.schema["properties"][name]["maxItems"] = ENTRIES[name]
        return component
