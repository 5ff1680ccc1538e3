"""A `rediss://` server must prove who it is before it is sent the password."""

import runpy
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from celery import Celery
from redis import RedisError

from nrityam import settings as real_settings
from tests.annotation.mail_server import make_certificate


@pytest.mark.parametrize(
    ("address", "known_to_the_system", "trusted"),
    [
        ("127.0.0.1:{port}/0", False, False),
        ("127.0.0.1:{port}/0", True, True),
        ("127.0.0.1:{port}/0?ssl_ca_certs={certificate}", False, True),
        # The certificate is for another name.
        ("localhost:{port}/0", True, False),
        ("localhost:{port}/0?ssl_ca_certs={certificate}", False, False),
    ],
)
def test_jobs_go_only_to_a_redis_whose_certificate_is_trusted(
    tmp_path, monkeypatch, address, known_to_the_system, trusted
):
    certificate, key = make_certificate(tmp_path)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)

    def first_words():
        with (
            suppress(ssl.SSLError, ConnectionError),
            listener,
            context.wrap_socket(listener.accept()[0], server_side=True) as client,
        ):
            return client.recv(1000)

    listener = socket.create_server(("127.0.0.1", 0))
    listener.settimeout(30)
    address = address.format(port=listener.getsockname()[1], certificate=certificate)
    monkeypatch.setenv("REDIS_URL", f"rediss://:password@{address}")
    if known_to_the_system:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    app = Celery(set_as_current=False, fixups=[])
    app.config_from_object(runpy.run_path(real_settings.__file__), namespace="CELERY")
    with ThreadPoolExecutor() as pool, app.connection_for_write() as broker:
        heard = pool.submit(first_words)
        with pytest.raises(RedisError):
            broker.channel()
    assert bool(heard.result()) == trusted
