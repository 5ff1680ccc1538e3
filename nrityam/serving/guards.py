"""What the web server decides before Django sees a request: who sent it, and how much of it to take."""

import copy
from typing import Any

from django.conf import settings
from django.urls import Resolver404, resolve
from waitress import server as waitress
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from nrityam.bodies import body_limit

MAX_HEADER_BYTES = 64 * 2**10
# A body a little over its limit is still read, since a client that is cut off may never see the refusal.
GRACE_BYTES = 16 * 2**20


class Parser(HTTPRequestParser):
    """Waitress writes a whole body to disk first, and by itself knows only one limit for all routes."""

    path: str

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.chunked or self.content_length > GRACE_BYTES:
            self.adj = copy.copy(self.adj)
            self.adj.max_request_body_size = body_limit(_route(self.path)) + GRACE_BYTES


class Channel(HTTPChannel):
    parser_class = Parser


def create_server(application: Any, **options: Any) -> Any:
    if settings.PROXIES:
        # Each proxy adds the address that it saw. Whatever stands before those is the client's own claim.
        options |= {
            "trusted_proxy": "*",
            "trusted_proxy_count": settings.PROXIES,
            "trusted_proxy_headers": {"x-forwarded-for"},
        }
    server: Any = waitress.create_server(
        application,
        max_request_body_size=settings.MAX_REQUEST_BYTES + GRACE_BYTES,
        max_request_header_size=MAX_HEADER_BYTES,
        url_scheme="https" if settings.BEHIND_HTTPS else "http",
        **options,
    )
    server.channel_class = Channel
    return server


def _route(path: str) -> str | None:
    try:
        return resolve(path).url_name
    except Resolver404:
        return None
