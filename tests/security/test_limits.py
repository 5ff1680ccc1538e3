"""Every field and every body has a limit."""

import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import get_resolver, resolve

from tests.matrix.test_routes import patterns
from tests.world import PASSAGE, picture, question

BOUNDS = {"string": "maxLength", "array": "maxItems", "integer": "maximum", "number": "maximum"}
CHOSEN_FROM_ROWS = {"TermRequest.axis"}
FIXED_FORMATS = ("date", "date-time", "binary")


def parts(document, schema, place):
    """A schema and everything inside it, each with its place."""
    if "$ref" in schema:
        place = schema["$ref"].split("/")[-1]
        schema = document["components"]["schemas"][place]
    yield place, schema
    for name, inner in schema.get("properties", {}).items():
        yield from parts(document, inner, f"{place}.{name}")
    for inner in (schema.get("items"), schema.get("additionalProperties")):
        if isinstance(inner, dict):
            yield from parts(document, inner, f"{place}[]")
    for inner in (*schema.get("allOf", []), *schema.get("oneOf", [])):
        yield from parts(document, inner, place)


def request_parts(document):
    for path, operations in document["paths"].items():
        for operation in operations.values():
            for content in operation.get("requestBody", {}).get("content", {}).values():
                yield from ((path, *part) for part in parts(document, content["schema"], path))


def is_bounded(schema):
    if "additionalProperties" in schema:
        return "maxProperties" in schema
    if {"enum", "properties", "allOf", "oneOf"} & set(schema) or schema.get("format") in FIXED_FORMATS:
        return True
    return schema.get("type") == "boolean" or BOUNDS.get(schema.get("type")) in schema


def test_every_field_of_the_api_states_its_limit(document):
    """Give the field a `max_length`, or its name a line in annotation/api/limits.py."""
    fields = {place: schema for _path, place, schema in request_parts(document)}
    assert len(fields) > 200
    unbounded = {place.removeprefix("Patched") for place, schema in fields.items() if not is_bounded(schema)}
    assert not unbounded - CHOSEN_FROM_ROWS, unbounded


def test_a_stated_limit_is_the_one_that_holds(world, document):
    most = document["components"]["schemas"]["NewItemRequest"]["properties"]["question"]["maxLength"]
    client, url = world.api(world.annotator), "/api/projects/dance/items/"
    assert client.post(url, question(question="क" * most)).status_code == 201
    refused = client.post(url, question(question="क" * (most + 1), tags={str(n): "" for n in range(501)}))
    assert refused.json() == {
        "question": ["This is too long: 10001 characters, where 10000 is the most."],
        "tags": ["Give at most 500 entries."],
    }
    nested = client.post(url, question(source={"passage": PASSAGE, "credit": "x" * 2001}))
    assert "2000 is the most" in nested.json()["source"]["credit"][0]


def test_the_api_routes_with_large_bodies_are_those_that_take_files(document, settings):
    paths = {path for path, _place, schema in request_parts(document) if schema.get("format") == "binary"}
    taking_files = {resolve(re.sub(r"\{\w+\}", "1", path)).url_name for path in paths}
    assert taking_files == {name for name in settings.UPLOAD_LIMITS if name.startswith("api_")}


def test_the_pages_with_large_bodies_are_as_many_as_those_that_take_files(settings):
    pages = {name for name in settings.UPLOAD_LIMITS if not name.startswith("api_")}
    assert pages <= {pattern.name for pattern in patterns(get_resolver())}
    templates = Path(settings.PAGES_DIR, "templates").rglob("*.html")
    assert sum("multipart/form-data" in file.read_text() for file in templates) == len(pages)


@pytest.mark.parametrize("url", ["/login/", "/account/", "/api/me/tokens/", "/api/projects/dance/items/"])
def test_a_large_upload_to_a_route_that_takes_no_file_is_refused(world, url):
    reply = world.browser(world.admin).post(url, {"file": SimpleUploadedFile("a", bytes(3 * 2**20))})
    assert reply.status_code == 413
    assert b"over 2.5 MB" in reply.content


def test_a_picture_may_be_larger_than_any_other_body_but_has_its_own_limit(world, settings):
    def send():
        photo = SimpleUploadedFile("photo.png", picture().read() + bytes(3 * 2**20))
        body = {"locale": "IN-hi", "image": photo}
        return world.api(world.annotator).post("/api/projects/dance/sources/", body, format="multipart")

    assert send().status_code == 201
    settings.UPLOAD_LIMITS = {"api_sources": 3 * 2**20}
    assert send().json() == {"detail": "The request is over 3 MB."}
