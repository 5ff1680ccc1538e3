"""The web server behind an HTTPS proxy."""

import http.client
import json
import os
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress

import pytest
from django.core.wsgi import get_wsgi_application
from waitress import buffers, wasyncore

from annotation.people import accounts
from nrityam.serving import guards

UPLOAD = "multipart/form-data; boundary=x"
BEHIND_A_PROXY = """
import json, django
django.setup()
from django.core.management import call_command
from django.test import Client
call_command("check", deploy=True, fail_level="DEBUG")
get = Client(headers={"host": "dance.example.org"}).get
secure = get("/api/me/", headers={"x-forwarded-proto": "https"})
print(json.dumps([secure.status_code, dict(secure.headers), get("/api/me/")["Location"]]))
"""


def test_the_deployment_check_is_clean_behind_https_and_plain_http_is_sent_there(tmp_path):
    variables = {
        "DJANGO_SETTINGS_MODULE": "nrityam.settings",
        "NRITYAM_DATA_DIR": str(tmp_path),
        "NRITYAM_URL": "https://dance.example.org",
    }
    command = [sys.executable, "-c", BEHIND_A_PROXY]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.stdout.startswith("System check identified no issues (0 silenced)."), done.stderr
    status, headers, moved_to = json.loads(done.stdout.splitlines()[-1])
    assert (status, moved_to) == (401, "https://dance.example.org/api/me/")
    assert headers["Strict-Transport-Security"].startswith("max-age=31536000")
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]


def echo(environ, start_response):
    start_response("200 OK", [])
    return [f"{environ['REMOTE_ADDR']} {len(environ['wsgi.input'].read())}".encode()]


@contextmanager
def connected(application=echo):
    sockets = {}
    server = guards.create_server(application, map=sockets, host="127.0.0.1", port=0, threads=1)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        with closing(http.client.HTTPConnection("127.0.0.1", server.effective_port, timeout=60)) as client:
            yield client
    finally:
        server.task_dispatcher.shutdown()
        # A loop that is already awake may close the trigger before it is pulled.
        with suppress(OSError):
            server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))
        thread.join()


@pytest.mark.parametrize(("proxies", "address"), [(0, "127.0.0.1"), (1, "192.0.2.3"), (2, "192.0.2.2")])
def test_only_the_operators_proxies_are_believed_about_an_address(settings, proxies, address):
    settings.PROXIES = proxies
    with connected() as client:
        client.request("GET", "/", headers={"X-Forwarded-For": "192.0.2.1, 192.0.2.2, 192.0.2.3"})
        assert client.getresponse().read().decode() == f"{address} 0"


@pytest.fixture
def spooled(monkeypatch):
    """A list that grows whenever the server starts to write a body to disk."""
    files, new_file = [], buffers.TempfileBasedBuffer.newfile
    monkeypatch.setattr(
        buffers.TempfileBasedBuffer, "newfile", lambda self: files.append(1) or new_file(self)
    )
    return files


def status_of(path, body=None, **headers):
    with connected(get_wsgi_application()) as client:
        client.request("POST", path, body, {name.replace("_", "-"): value for name, value in headers.items()})
        return client.getresponse().status


@pytest.mark.parametrize(
    ("path", "status"), [("/login/", 413), ("/nowhere", 404), ("/api/projects/dance/sources/", 413)]
)
def test_a_huge_body_is_refused_before_any_of_it_is_sent(path, status):
    assert status_of(path, Content_Length=500 * 2**20, Content_Type=UPLOAD) == status


def test_a_strangers_upload_is_refused_and_never_reaches_the_disk(transactional_db, spooled):
    for claim in ({}, {"Authorization": "Token unknown"}, {"Cookie": f"sessionid={'a' * 32}"}):
        for path, status in (("/api/projects/dance/imports/", 401), ("/p/dance/imports/", 302)):
            assert status_of(path, Content_Length=500 * 2**20, Content_Type=UPLOAD, **claim) == status
            assert status_of(path, bytes(5 * 2**20), Content_Type=UPLOAD, **claim) == status
    assert not spooled


def test_a_stranger_cannot_send_more_by_leaving_out_the_length():
    with connected() as client:
        # The server may hang up before the last byte, and its reply can still be read.
        with suppress(ConnectionError):
            client.request("POST", "/api/projects/dance/imports/", iter([bytes(2560 * 2**10)]))
        assert client.getresponse().status == 413


def test_someone_who_is_signed_in_may_send_a_large_import(transactional_db, client, spooled):
    user = accounts.create_user("importer")
    client.force_login(user)
    for proof in (
        {"Authorization": f"Token {accounts.create_token(user, 'imports')[1]}"},
        {"Cookie": f"sessionid={client.session.session_key}"},
    ):
        with connected() as sender:
            sender.request("POST", "/api/projects/dance/imports/", bytes(20 * 2**20), proof)
            assert sender.getresponse().read().decode() == f"127.0.0.1 {20 * 2**20}"
    assert spooled
