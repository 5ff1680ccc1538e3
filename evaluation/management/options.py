"""The arguments that name a release or describe a model, for every command that takes one."""

import math
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from dataclasses import fields
from typing import Any

from annotation.management.base import unusable
from annotation.models import Project
from evaluation.models import MAX_COUNT
from evaluation.providers import Options
from evaluation.providers.specs import DTYPES
from exports.models import Release


def count(text: str) -> int:
    if not 1 <= (value := int(text)) <= MAX_COUNT:
        raise ArgumentTypeError(f"must be from 1 to {MAX_COUNT}")
    return value


def amount(text: str) -> float:
    if not (math.isfinite(value := float(text)) and 0 < value <= MAX_COUNT):
        raise ArgumentTypeError(f"must be above 0, and at most {MAX_COUNT}")
    return value


def find_release(project: Project, name: str) -> Release:
    known = {release.name: release for release in project.releases.order_by("pk")}
    if name not in known:
        raise unusable(f"{project.slug} has no release {name!r}. Releases: {', '.join(known) or 'none'}.")
    return known[name]


def add_model_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the model").add_argument
    add("--base-url", metavar="URL", help="a compatible server, such as http://127.0.0.1:8080/v1")
    add("--key-variable", metavar="NAME", help="the environment variable that holds the key")
    add("--timeout", type=amount, metavar="SECONDS", help="for one request; default: 120")
    add("--concurrency", type=count, default=8, metavar="N", help="requests at a time; default: 8")
    add("--max-requests", type=count, metavar="N", help="stop a run after this many, retries included")
    add("--sees-images", action=BooleanOptionalAction, help="default: find out")
    add("--billions", type=amount, help="its size, which decides its class")
    add("--always-generate", action="store_true", help="parse replies even where there are probabilities")
    add("--device", help="cpu, cuda, cuda:1, ...; default: a GPU if there is one")
    add("--dtype", choices=DTYPES)
    add("--revision", help="the commit or branch of the weights")
    add("--allow-remote-code", action="store_true", help="run Python from the model's repository")
    add("--split-images", action="store_true", help="let the model cut images into tiles")


def model_options(options: dict[str, Any]) -> Options:
    names = (field.name for field in fields(Options))
    return Options(**{name: options[name] for name in names if options[name] is not None})
