"""What the web server decides before Django sees a request: who sent it, and how much of it to take."""

import copy
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error, connection
from django.http import HttpRequest, parse_cookie
from django.urls import Resolver404, resolve
from waitress import server as waitress
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.receiver import FixedStreamReceiver

from annotation.people import accounts
from nrityam.middleware import body_limit

MAX_HEADER_BYTES = 64 * 2**10
# A body a little over its limit is still read, since a client that is cut off may never see the refusal.
GRACE_BYTES = 16 * 2**20


class Parser(HTTPRequestParser):
    """Waitress writes a whole body to disk first, and by itself knows only one limit for all requests."""

    path: str
    headers: dict[str, str]

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        small = body_limit(None)
        if not self.chunked and self.content_length <= small:
            return
        limit = body_limit(_route(self.path))
        if limit > small and not _is_signed_in(self.headers):
            limit = small
        if self.chunked:
            self.adj = copy.copy(self.adj)
            self.adj.max_request_body_size = limit
        elif self.content_length > limit:
            self._drop_body(unread=self.expect_continue or self.content_length > limit + GRACE_BYTES)

    def _drop_body(self, *, unread: bool) -> None:
        """Django gets the headers alone, and says why it refuses."""
        discard = Discard(self.adj.inbuf_overflow)
        self.body_rcv = None if unread else FixedStreamReceiver(self.content_length, discard)
        self.expect_continue, self.headers["CONNECTION"] = False, "close"


class Discard(OverflowableBuffer):
    def append(self, s: bytes) -> None:
        pass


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
        # Nothing believes them without a proxy. The demo's sign-in must see them, to refuse.
        clear_untrusted_proxy_headers=not settings.DEMO_SIGN_IN,
        url_scheme="https" if settings.BEHIND_HTTPS else "http",
        **options,
    )
    server.channel_class = Channel
    return server


def _is_signed_in(headers: dict[str, str]) -> bool:
    """The same answer that Django will give. Without a token or a session, the database is not asked."""
    try:
        match headers.get("AUTHORIZATION", "").split():
            case [scheme, key] if scheme.lower() == "token":
                return accounts.token_owner(key) is not None
        request = HttpRequest()
        request.session = SessionStore(
            parse_cookie(headers.get("COOKIE", "")).get(settings.SESSION_COOKIE_NAME)
        )
        return auth.get_user(request).is_authenticated
    except Error:
        return False
    finally:
        # This thread serves no request, so nothing else would look after its connection.
        connection.close()


def _route(path: str) -> str | None:
    try:
        return resolve(path).url_name
    except Resolver404:
        return None
