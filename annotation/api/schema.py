from typing import Any

from drf_spectacular.openapi import AutoSchema
from rest_framework.serializers import ListSerializer

from annotation.api.limits import limit_fields


class Schema(AutoSchema):
    """States the limits that `Endpoint.read` applies."""

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        if direction == "request":
            limit_fields(serializer)
        return super()._map_basic_serializer(serializer, direction)

    def _map_serializer_field(self, field: Any, direction: Any, bypass_extensions: bool = False) -> Any:
        mapped = super()._map_serializer_field(field, direction, bypass_extensions)
        if direction == "request" and isinstance(field, ListSerializer):
            self._insert_field_validators(field, mapped)
        return mapped
