"""A frozen release's lines, and the description that its file writers work from."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.urls import reverse

from annotation.core.answer_formats import KEY_FIELDS
from annotation.files.writing import json_text
from exports.formats.about import About
from exports.models import TEST, Release, Variant
from exports.releases.facts import remaining_facts

CHUNK = 500
WITHHELD = ("answer", "answer_index", "explanation", "explanation_en")
# The tag `dance` is the answer to "Which dance is this?".
REVEALING_TAGS = ("dance", "religion", "posture")


def lines(release: Release, variant: str = Variant.FULL) -> Iterator[bytes]:
    """The bytes of items.jsonl. Read in pages, so that the caller may write to the database meanwhile."""
    asks_passages = release.passage_in_question
    rows, last = release.held().values_list("position", "split", "line"), -1
    while page := list(rows.filter(position__gt=last)[:CHUNK]):
        for _position, split, line in page:
            yield (
                _public(line, split, asks_passages) if variant == Variant.PUBLIC else line
            ).encode() + b"\n"
        last = page[-1][0]


def _public(line: str, split: str, asks_passages: bool) -> str:
    data = json.loads(line)
    data.pop("extra", None)
    return json_text(without_key(data, with_passage=asks_passages) if split == TEST else data)


def without_key(data: dict[str, Any], *, with_passage: bool = False) -> dict[str, Any]:
    source = data["source"] if with_passage else data["source"] and {**data["source"], "passage": None}
    kept = {name: value for name, value in data.items() if name != "tags"}
    typed = [name for name in KEY_FIELDS if name in data]
    return {**kept, **dict.fromkeys([*WITHHELD, *REVEALING_TAGS, *typed]), "source": source}


def content_hash(release: Release) -> str:
    digest = hashlib.sha256()
    for line in lines(release):
        digest.update(line)
    return digest.hexdigest()


def takedown_notices(release: Release) -> list[dict[str, Any]]:
    """For anyone to read, so without the reason, which may name a person."""
    return [
        {
            "kind": mark.takedown.kind,
            "date": f"{mark.takedown.created_at:%Y-%m-%d}",
            "items": mark.item_ids,
        }
        for mark in release.marks.select_related("takedown").order_by("pk")
    ]


def describe(release: Release, variant: str, *, recounted: bool = True) -> About:
    """Recounting the facts after a takedown reads every item, which a page cannot wait for."""
    options = ("balance_keys", "dev_percent", "seed", "omit_passages")
    return About(
        project=release.project.slug,
        name=release.name,
        variant=str(variant),
        frozen_at=f"{release.frozen_at:%Y-%m-%dT%H:%M:%SZ}",
        description=release.description,
        licence=release.licence,
        creator=release.creator or release.facts["title"],
        url=release.url or _public_page(release),
        has_dev=release.has_dev,
        canary=release.canary,
        items=release.item_count,
        filters=_sorted(release.filters),
        options={name: getattr(release, name) for name in options},
        facts=_sorted(remaining_facts(release) if recounted else release.facts),
        takedowns=takedown_notices(release),
    )


def _public_page(release: Release) -> str:
    site = settings.PUBLIC_URL or "http://127.0.0.1:8000"
    # Loading every app's routes would take a worker or a command a second.
    return site + reverse("public_release", "exports.pages.urls", [release.project.slug, release.name])


def _sorted(data: dict[str, Any]) -> dict[str, Any]:
    """Each database returns the keys of JSON in an order of its own."""
    return dict(json.loads(json.dumps(data, sort_keys=True)))
