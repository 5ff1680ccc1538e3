import io
import json
import logging
import secrets
import subprocess
import sys

import pytest
from django.test import RequestFactory

from nrityam import logs
from nrityam.redacting import redact

WORD = "hunter22"
LINK, TOKEN = "Zx-3" * 10 + "AbC", "0f" * 20


@pytest.fixture(params=[logs.JsonFormatter, logs.ReadableFormatter])
def log(request):
    logger, handler = logging.Logger("test"), logs.Handler(io.StringIO())
    handler.setFormatter(request.param())
    logger.addHandler(handler)
    logger.written = handler.stream.getvalue
    return logger


@pytest.mark.parametrize(
    "text",
    [
        f"Internal Server Error: /welcome/{WORD}/",
        f"/login/?next=%2Fwelcome%2F{WORD}%2F",
        f"Cannot connect to redis://:{WORD}@redis:6379/0",
        f"postgres://me:a@b/{WORD}@db/nrityam",
        f"host=db password={WORD} dbname=x",
        f"<QueryDict: {{'username': ['me'], 'new_password1': ['two words {WORD}']}}>",
        f'{{"api_key": "{WORD}"}}',
        f"{{'HTTP_AUTHORIZATION': 'Token {WORD}'}}",
        f"[(b'x-api-key', b'{WORD}')]",
        f"Cookie: csrftoken=x; other={WORD}",
        f"/a.png?X-Amz-Credential={WORD}&X-Amz-Signature={WORD}",
        f"otpauth://totp/me?secret={WORD}",
        f"DETAIL:  Failing row contains (1, {WORD}, null).",
        f"DETAIL:  Key (session_key)=({WORD}) already exists.",
        f"Incorrect API key provided: sk-proj-{WORD}{WORD}",
        f"pbkdf2_sha256$1000000$salt${WORD}=",
        f"KeyError: '{LINK}'",
        f"KeyError: '{TOKEN}'",
    ],
)
def test_secrets_are_taken_out(text):
    cleaned = redact(text)
    assert "[hidden]" in cleaned and not [secret for secret in (WORD, LINK, TOKEN) if secret in cleaned]


@pytest.mark.parametrize(
    "text",
    [
        'connection to server at "127.0.0.1", port 5432 failed: password authentication failed',
        f"No such file: /data/media/images/ab/{'ab12' * 16}.png",
        'File "/app/annotation/access.py", line 9, in test_a_very_long_name_that_goes_on_for_forty_letters',
        "https://example.org:8443/p/dance/items/?page=2",
    ],
)
def test_what_an_operator_needs_stays(text):
    assert redact(text) == text


def test_the_operator_s_secrets_are_hidden_wherever_they_turn_up(log, monkeypatch):
    key, password = secrets.token_hex(6), secrets.token_hex(6)
    monkeypatch.setenv("VENDOR_API_KEY", key)
    monkeypatch.setenv("NRITYAM_EMAIL_URL", f"smtp://me:{password}%21@mail.example.org")
    try:
        raise ValueError(f"refused {key}") from KeyError(f"{password}!")
    except ValueError:
        request = RequestFactory().post(f"/welcome/{WORD}/?q={WORD}", {"password": WORD})
        log.exception("Failed with %s", key, extra={"request": request, "job": 7, "data": WORD})
    log.error("%d", key)
    written = log.written()
    assert not [secret for secret in (key, password, WORD) if secret in written]
    assert all(
        part in written for part in ("ValueError: refused [hidden]", "KeyError", "POST", "Bad log call")
    )


def test_users_text_cannot_forge_a_line(log):
    log.warning("Not found: %s", "a\nERROR \x1b[2Jक")
    assert (log.written().count("\n"), "\x1b" in log.written()) == (1, False)


def test_off_a_terminal_even_an_uncaught_error_is_one_json_line():
    program = f"""
import logging.config
from nrityam import logs
logging.config.dictConfig(logs.configuration())
logs.log_uncaught()
raise RuntimeError("redis://:{WORD}@redis")
"""
    entry = json.loads(subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr)
    assert entry["level"] == "CRITICAL"
    assert entry["traceback"].endswith("RuntimeError: redis://:[hidden]@redis")
