"""The web server."""

import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from filelock import FileLock, Timeout

from annotation.management.base import unusable
from nrityam.serving import guards

# Enough that a few slow pages or uploads leave one for a claim.
THREADS = 8
# A thread gives up the interpreter for each row that it reads. Beside a slow page, Python's usual 5 ms
# to get it back would make a claim take half a second.
SWITCH_SECONDS = 0.0005
EVERY_INTERFACE = ("0.0.0.0", "::")


@contextmanager
def only_server() -> Iterator[None]:
    """SQLite takes one server. On PostgreSQL, several may share a data directory."""
    settings.DATA_DIR.mkdir(parents=True, exist_ok=True, mode=0o700)
    if connection.vendor != "sqlite":
        yield
        return
    try:
        lock = FileLock(settings.DATA_DIR / "serve.lock").acquire(blocking=False)
    except Timeout as error:
        raise unusable(f"Another `nrityam serve` is already using {settings.DATA_DIR}.") from error
    with lock:
        yield


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise unusable(f"Cannot listen on {host}:{port}: {error}. Try another --port or --host.") from error


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if host in EVERY_INTERFACE:
        host = "127.0.0.1"
    return settings.PUBLIC_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"


def is_private(listener: socket.socket) -> bool:
    """Whether, as far as the settings tell, only this machine reaches the server."""
    return ip_address(listener.getsockname()[0]).is_loopback and not (settings.PUBLIC_URL or settings.PROXIES)


def create_server(listener: socket.socket, host: str) -> Any:
    # Phones on the local network come by whatever name the machine has there.
    open_to_any_name = host in EVERY_INTERFACE and not settings.PUBLIC_URL
    settings.ALLOWED_HOSTS.append("*" if open_to_any_name else host)
    return guards.create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        connection_limit=500,
        ident="nrityam",
    )


def run_until_stopped(server: Any) -> None:
    connection.close()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    sys.setswitchinterval(SWITCH_SECONDS)
    server.run()
