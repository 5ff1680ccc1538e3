"""Every route, by every method, as every kind of person. Routes are declared in the `routes_` files."""

import importlib
import json
import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse
from drf_spectacular.generators import SchemaGenerator
from rest_framework.test import APIClient

from tests.matrix.scene import EVERYONE, LOGGED_OUT, MEMBERS, Scene
from tests.world import sign_in

ROUTES = [
    route
    for file in sorted(Path(__file__).parent.glob("routes_*.py"))
    for route in importlib.import_module(f"tests.matrix.{file.stem}").ROUTES
]
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
NONSENSE = ["", "\0", "-1", "9" * 30, "x" * 3000, "<i>"]
NONSENSE_JSON = [*NONSENSE, None, 10**30, 1.5, True, [], [None], [[]], {"a\0": {}}, "\ud800"]


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@pytest.fixture(scope="module")
def shared_scene(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), undone():
        yield Scene()


@pytest.fixture
def scene(shared_scene, db):
    return shared_scene


def patterns(resolver):
    for entry in resolver.url_patterns:
        yield from patterns(entry) if isinstance(entry, URLResolver) else [entry]


def attempt(scene, route, method, who, body=None):
    url = reverse(route.name, args=route.arguments(scene))
    with undone():
        client = APIClient()
        if who != LOGGED_OUT:
            sign_in(client, scene.people[who])
        body = route.body(scene) if body is None else body
        if method == "GET":
            response = client.get(url, body)
        elif url.startswith("/api/"):
            response = client.generic(method, url, json.dumps(body), "application/json")
        else:
            response = getattr(client, method.lower())(url, body, format="multipart")
        if response.streaming:
            b"".join(response.streaming_content)
    return response


def outcome(response):
    sent_to_sign_in = response.status_code == 302 and response["Location"].startswith("/login/?")
    if sent_to_sign_in or response.status_code == 401:
        return "sign in"
    return "allowed" if response.status_code in (200, 201, 202, 204, 302, 400, 409) else response.status_code


def expected(route, who):
    if who in route.allowed:
        return "allowed"
    if who == LOGGED_OUT:
        return "sign in"
    return 403 if who in (MEMBERS if route.forbidden is None else route.forbidden) else 404


def test_no_route_is_missing_from_the_matrix():
    assert {pattern.name for pattern in patterns(get_resolver())} == {route.name for route in ROUTES}


@pytest.mark.either_database
def test_no_method_is_missing_from_the_matrix(scene):
    for route in {route.name: route for route in ROUTES}.values():
        declared = " ".join(other.methods for other in ROUTES if other.name == route.name)
        for method in METHODS:
            if method not in declared:
                assert attempt(scene, route, method, "admin").status_code == 405, (route.name, method)


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: f"{route.name} {route.methods}")
@pytest.mark.either_database
def test_each_person_gets_what_their_role_allows(scene, route):
    cases = [(method, who) for method in route.methods.split() for who in sorted(EVERYONE)]
    seen = {(method, who): outcome(attempt(scene, route, method, who)) for method, who in cases}
    assert seen == {(method, who): expected(route, who) for method, who in cases}


@pytest.fixture(scope="module")
def documented_fields():
    """By (path, method): the names of the body's fields and of the query's parameters."""
    schema = SchemaGenerator().get_schema(public=True)
    fields = {}
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            names = [each["name"] for each in operation.get("parameters", []) if each["in"] == "query"]
            for content in operation.get("requestBody", {}).get("content", {}).values():
                names += schema["components"]["schemas"][content["schema"]["$ref"].split("/")[-1]][
                    "properties"
                ]
            fields[re.sub(r"\{\w+\}", "[^/]+", path), method.upper()] = list(dict.fromkeys(names))
    return fields


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: f"{route.name} {route.methods}")
@pytest.mark.postgresql
def test_nonsense_in_every_field_is_never_a_server_error(scene, route, documented_fields):
    who = min(route.allowed)
    url = reverse(route.name, args=route.arguments(scene))
    for method in route.methods.split():
        if url.startswith("/api/"):
            matching = (
                names
                for (path, verb), names in documented_fields.items()
                if verb == method and re.fullmatch(path, url)
            )
            names = next(matching, [])
        else:
            page = attempt(scene, route, "GET", who).content.decode()
            names = [*re.findall(r'<(?:input|select|textarea)[^>]* name="([^"]+)"', page), "page"]
        for value in (
            (NONSENSE_JSON if url.startswith("/api/") and method != "GET" else NONSENSE) if names else []
        ):
            body = dict.fromkeys(names, value) | route.body(scene)
            assert attempt(scene, route, method, who, body).status_code < 500, (method, value)
