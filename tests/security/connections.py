"""Recording attempts to connect, in place of making them."""

import contextlib
import os
import socket
from urllib.parse import urlsplit

import pytest


@contextlib.contextmanager
def connections_recorded(*set_up_ports):
    """Each attempt is noted and fails before it is made, except to servers that the test set up."""
    attempts = []
    ports = {*set_up_ports, *(urlsplit(os.environ.get(n, "")).port for n in ("REDIS_URL", "DATABASE_URL"))}

    def guard(real, address_of):
        def guarded(*arguments, **options):
            host, port = address_of(arguments)[:2]
            if host == "127.0.0.1" and port and port in ports:
                return real(*arguments, **options)
            attempts.append((host, port))
            raise ConnectionRefusedError

        return guarded

    with pytest.MonkeyPatch.context() as patch:
        for name in ("connect", "connect_ex", "sendto"):
            patch.setattr(socket.socket, name, guard(getattr(socket.socket, name), lambda given: given[-1]))
        for name in ("getaddrinfo", "gethostbyname", "gethostbyaddr"):
            patch.setattr(socket, name, guard(getattr(socket, name), lambda given: (*given, None)))
        yield attempts
