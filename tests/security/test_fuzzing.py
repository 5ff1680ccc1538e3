"""Schemathesis against our own OpenAPI document, on the route matrix's real objects.

FUZZ_EXAMPLES=25 makes a deep run, FUZZ_SEED another one, and FUZZ_ONLY is a pattern for the paths to try.
"""

import json
import os
import re
import traceback
from collections import Counter
from unittest import SkipTest
from urllib.parse import urlsplit

import pytest
from django.urls import reverse
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from exports.models import Release
from tests.matrix import routes_exports
from tests.matrix.scene import LOGGED_OUT, Scene
from tests.matrix.test_routes import ROUTES, undone
from tests.security.connections import connections_recorded
from tests.security.test_signing_in import RIGHT

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "0"))
SEED = int(os.environ.get("FUZZ_SEED", "1"))


def real_values(scene):
    """What chance would never hit on, and without which a request stops at its first check."""
    person, item = scene.annotator.username, scene.item.public_id
    return {
        **dict.fromkeys(("user", "author", "to"), person),
        **dict.fromkeys(("item", "target"), item),
        **dict.fromkeys(("password", "old_password"), RIGHT),
        "locale": "IN-hi",
        "locales": ["IN-hi"],
        "country": "IN",
        "language": "hi",
        "currency": "USD",
        "source_id": scene.pictured.public_id,
        "items": [item],
        "models": ["m"],
        "axis": "dance",
        "question_type": "rule",
        "difficulty": "easy",
        "validator": scene.validator.username,
    }


def real_routes(scene):
    """By (method, URL), the API's routes. Their objects are all made here, once."""
    urls = [(route, reverse(route.name, args=route.arguments(scene))) for route in ROUTES]
    return {
        (method, url): route
        for route, url in reversed(urls)
        for method in route.methods.split()
        if url.startswith("/api/")
    }


def is_wanted(operation):
    """A quick run leaves out what takes no input of its own."""
    own_input = operation.body or {each.name for each in operation.query} - {"page", "page_size"}
    return re.search(os.environ.get("FUZZ_ONLY", ""), operation.label) and (EXAMPLES or own_input)


def place_of(operation, routes):
    pattern = re.sub(r"\{\w+\}", "[^/]+", operation.path)
    found = [
        (url, route)
        for (method, url), route in routes.items()
        if method == operation.method.upper() and re.fullmatch(pattern, url)
    ]
    return found[-1]


def send(client, case, url, real):
    """Through Django's test client, so that each request can be undone. Nothing is sent to any socket."""
    import requests

    if isinstance(case.body, dict):
        case.body = {name: real.get(name, value) for name, value in case.body.items()}
    case.query = {name: real.get(name, value) for name, value in (case.query or {}).items()}
    try:
        made = requests.Request(**case.as_transport_kwargs("http://testserver")).prepare()
    except (UnicodeError, TypeError, ValueError):
        return None
    address = urlsplit(made.url)
    target = f"{url or address.path}?{address.query}"
    with undone():
        reply = client.generic(made.method, target, made.body or b"", made.headers.get("Content-Type", ""))
        reply.getvalue()
    return reply


def fuzz(operation, client, url, real):
    """How often each status came. A quick run keeps to real addresses and to data that fits."""
    from schemathesis import GenerationMode

    statuses = Counter()
    modes = list(GenerationMode) if EXAMPLES else [GenerationMode.POSITIVE]
    for mode in modes:

        @seed(SEED)
        @settings(
            max_examples=EXAMPLES or 3,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode), st.integers(0, 9))
        def attempt(case, luck):
            reply = send(client, case, None if EXAMPLES and luck == 9 else url, real if luck < 6 else {})
            if reply is not None:
                assert reply.status_code < 500, case
                statuses[reply.status_code] += 1

        try:
            attempt()
        except (Unsatisfiable, SkipTest):
            # Nothing can be wrong with a request that takes no input.
            assert mode is GenerationMode.NEGATIVE
    return statuses


@pytest.mark.either_database
def test_no_generated_request_is_a_server_error(db, document):
    import schemathesis

    scene = Scene()
    # It makes its releases only in a project that has none.
    routes_exports.release("v1")(scene)
    routes, real = real_routes(scene), real_values(scene)
    # The matrix makes one release by hand, without the facts that freezing always stores.
    Release.objects.filter(name="judged").update(facts=Release.objects.get(name="v1").facts)
    for user in scene.people.values():
        user.set_password(RIGHT)
        user.save()
    clients = {who: scene.api(user) for who, user in scene.people.items()}
    schema = schemathesis.openapi.from_dict(json.loads(json.dumps(document, default=str)))
    seen, failures = {}, []
    with connections_recorded() as attempts:
        for operation in (result.ok() for result in schema.get_all_operations()):
            if not is_wanted(operation):
                continue
            url, route = place_of(operation, routes)
            who = min(route.allowed - {LOGGED_OUT})
            try:
                seen[operation.label] = fuzz(operation, clients[who], url, real)
            except Exception:
                failures.append(operation.label)
                print(operation.label, traceback.format_exc(-4))
    print(len(seen), "operations:", dict(sum(seen.values(), Counter())))
    assert (failures, attempts) == ([], [])
    assert [label for label, statuses in seen.items() if not set(statuses) - {401, 403, 404}] == []
