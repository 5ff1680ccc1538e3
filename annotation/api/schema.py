from typing import Any

from drf_spectacular.openapi import AutoSchema

from annotation.api.limits import limit_fields


class Schema(AutoSchema):
    """States the limits that `Endpoint.read` applies."""

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        if direction == "request":
            limit_fields(serializer)
        return super()._map_basic_serializer(serializer, direction)
