"""The API's rate limit, and what a request costs before its view runs."""

import socket
from types import SimpleNamespace

import pytest

from annotation.api import throttling
from annotation.models import ApiToken
from annotation.people import accounts


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=6000.0)
    monkeypatch.setattr(throttling.RateLimit, "timer", lambda self: clock.now)
    throttling.RateLimit.cache.clear()
    return clock


def test_a_person_over_the_limit_is_told_when_to_come_back_and_others_carry_on(world, settings, clock):
    settings.API_REQUESTS_A_MINUTE = 3
    script = world.api(world.annotator)
    assert [script.get("/api/ping/").status_code for _ in range(4)] == [204, 204, 204, 429]
    clock.now += 15
    assert world.api(world.annotator).get("/api/ping/")["Retry-After"] == "45"
    assert world.api(world.validator).get("/api/ping/").status_code == 204
    clock.now += 45
    assert script.get("/api/ping/").status_code == 204


def test_a_limit_of_zero_is_no_limit(world, settings, clock):
    settings.API_REQUESTS_A_MINUTE = 0
    assert world.api(world.annotator).get("/api/ping/").status_code == 204


def test_the_limit_holds_without_asking_redis(world, settings, clock):
    script, settings.API_REQUESTS_A_MINUTE = world.api(world.annotator), 1
    with socket.create_server(("127.0.0.1", 0)) as frozen:
        settings.REDIS_URL = url = f"redis://127.0.0.1:{frozen.getsockname()[1]}/0"
        backend = "django.core.cache.backends.redis.RedisCache"
        settings.CACHES = {"default": {"BACKEND": backend, "LOCATION": url, "OPTIONS": {"socket_timeout": 1}}}
        assert [script.get("/api/ping/").status_code for _ in range(2)] == [204, 429]
        frozen.setblocking(False)
        with pytest.raises(BlockingIOError):
            frozen.accept()


def test_a_token_costs_one_read_and_is_kept_only_as_a_hash(world, client, django_assert_num_queries):
    token, key = accounts.create_token(world.annotator, "script")
    assert key not in str(list(ApiToken.objects.values()))
    with django_assert_num_queries(1) as seen:
        reply = client.get("/api/ping/", headers={"Authorization": f"Token {key}"})
    assert reply.status_code == 204 and not reply.cookies
    assert seen[0]["sql"].startswith("SELECT")
    assert client.get("/api/ping/", headers={"Authorization": f"Token {token.digest}"}).status_code == 401
    accounts.revoke_token(world.annotator, token.pk)
    assert client.get("/api/ping/", headers={"Authorization": f"Token {key}"}).status_code == 401
