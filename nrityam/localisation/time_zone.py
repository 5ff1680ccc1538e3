from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from annotation.core.formatting import reader_zone, zone_named


class DeviceTimeZone:
    """Pages show times in the zone that `site.js` read from the device. The API has only UTC."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        name = "" if request.path.startswith("/api/") else request.COOKIES.get("time_zone", "")
        before = reader_zone.set(zone_named(name))
        try:
            return self.get_response(request)
        finally:
            reader_zone.reset(before)
