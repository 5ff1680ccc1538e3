"""The API's rate limit, and what a request costs before its view runs."""

import os
import secrets
import socket
import threading
from types import SimpleNamespace

import pytest
from django.core.cache import cache

from annotation import accounts
from annotation.api import rate
from annotation.models import ApiToken
from tests.installation import wait_for


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=6015.5, time=lambda: clock.now)
    monkeypatch.setattr(rate, "time", clock)
    monkeypatch.setattr(rate.RateLimit, "counter", rate.Counter())
    return clock


def use_redis(settings, url):
    settings.REDIS_URL = url
    backend = "django.core.cache.backends.redis.RedisCache"
    settings.CACHES = {"default": {"BACKEND": backend, "LOCATION": url, "OPTIONS": {"socket_timeout": 600}}}


def test_a_person_over_the_limit_is_told_when_to_come_back_and_others_carry_on(world, settings, clock):
    settings.API_REQUESTS_A_MINUTE = 3
    script = world.api(world.annotator)
    assert [script.get("/api/ping/").status_code for _ in range(4)] == [204, 204, 204, 429]
    assert world.api(world.annotator).get("/api/ping/")["Retry-After"] == "45"
    assert world.api(world.validator).get("/api/ping/").status_code == 204
    clock.now += 45
    assert script.get("/api/ping/").status_code == 204


def test_scripts_at_400_requests_a_second_never_meet_the_limit(settings):
    settings.REDIS_URL, counter = "", rate.Counter()
    limit = settings.API_REQUESTS_A_MINUTE
    assert all(counter.admit(person, 1, limit) for _ in range(400 * 60) for person in (1, 2))


def test_processes_share_one_count(db, settings):
    # With no Redis to hand, the cache in memory stands between the two.
    settings.REDIS_URL = os.environ.get("REDIS_URL", "redis://")
    processes, person, admitted = [rate.Counter(), rate.Counter()], secrets.randbits(40), 0
    for _ in range(1000):
        for counter in processes:
            admitted += counter.admit(person, 1, 1000)
            wait_for(lambda counter=counter: not counter.tallies[person].sharing)
    assert 1000 <= admitted <= 1000 + 2 * rate.SHARE_EVERY
    assert cache.get(f"api-rate:{person}:1") >= 1000


def test_no_request_waits_for_a_frozen_redis_and_a_dead_one_is_tried_once_a_minute(settings, caplog):
    counter = rate.Counter()
    with socket.create_server(("127.0.0.1", 0)) as frozen:
        use_redis(settings, f"redis://127.0.0.1:{frozen.getsockname()[1]}/0")
        before = set(threading.enumerate())
        assert all(counter.admit(1, 1, 1000) for _ in range(500))
        (waiting,) = set(threading.enumerate()) - before
    waiting.join()
    assert sum(counter.admit(1, 1, 1000) for _ in range(600)) == 500
    assert caplog.text.count("could not be shared") == 1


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
