"""What must survive any move or upgrade. `python -m tests.operating.facts` prints it for an installation."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Model-written, like all the text of the kept installations.
ADMIN, PASSWORD = "dance-admin", "ankle bells at dusk"
PAGES = ("home", "items", "sources", "progress", "quality", "pay", "audit_log")


def facts_of(installation, *flags):
    command = [sys.executable, "-m", "tests.operating.facts", *flags]
    done = subprocess.run(command, env=installation.env, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def read_facts():
    from django.apps import apps
    from django.db.models import Sum

    from annotation.items.records import draft_record, revision_record
    from annotation.models import Image, Item
    from exports.models import Release
    from exports.releases.contents import content_hash
    from exports.verifying import CHECKS, run_checks
    from nrityam.backup.tables import kept_models, label
    from review.models import LedgerEntry

    balances = LedgerEntry.objects.values_list("project__slug", "user__username", "currency")
    return {
        "faults": [line for outcome in run_checks(list(CHECKS)) for line in outcome.examples] + _stale(),
        "rows": {label(model): model._base_manager.count() for model in kept_models(apps)},
        "items": {
            item.public_id: {
                "state": item.state,
                "author": item.author.username,
                "draft": draft_record(item).as_dict(),
                "revisions": {
                    each.number: revision_record(item, each).as_dict() for each in item.revisions.all()
                },
            }
            for item in Item.objects.all()
        },
        "images": {image.sha256: _stored_hash(image.storage_name) for image in Image.objects.all()},
        "balances": {" ".join(who): total for *who, total in balances.annotate(Sum("amount"))},
        "releases": {
            f"{release.project.slug} {release.name}": {
                "content": content_hash(release),
                **{variant: _stored_hash(each["stored"]) for variant, each in release.archives.items()},
            }
            for release in Release.objects.all()
        },
    }


def _stale():
    """The items and sources whose search form or duplicate keys are not what their text gives today."""
    from annotation.checks import signature
    from annotation.items.duplicates import local_keys
    from annotation.items.records import draft_fields, draft_record
    from annotation.models import DuplicateKey, Item, Source

    stale = [s for s in Source.objects.all() if s.search != Source.search_text(s.passage, s.credit, s.url)]
    for item in Item.objects.filter(copy_of=None).exclude(state="withdrawn"):
        record, stored = draft_record(item), DuplicateKey.objects.filter(item=item)
        keys = set(local_keys(item.locale_id, signature(record).keys))
        words = set(draft_fields(record)["search"].split())
        if (keys, words) != ({row.key for row in stored}, set(item.draft.search.split())):
            stale.append(item)
    return [each.public_id for each in stale]


def _stored_hash(name):
    from django.core.files.storage import default_storage

    with default_storage.open(name) as file:
        return hashlib.sha256(file.read()).hexdigest()


def use_it():
    """Sign in, read the pages that show old rows, and write a new item. Returns the pages that failed."""
    from django.conf import settings
    from django.test import Client, override_settings
    from django.urls import reverse

    from annotation.items.drafts import create_item
    from annotation.items.sending import submit_item
    from annotation.models import Item, User
    from exports.models import Release
    from tests.world import question

    admin, client = User.objects.get(username=ADMIN), Client(headers={"host": "localhost"})
    assert admin.check_password(PASSWORD)
    client.force_login(admin, "django.contrib.auth.backends.ModelBackend")
    paths = [reverse(name, args=["dance"]) for name in PAGES]
    items, releases = (model.objects.filter(project__slug="dance") for model in (Item, Release))
    paths += [reverse("item", args=[item.public_id]) for item in items.filter(phase="main")]
    paths += [
        reverse(name, args=["dance", each.name]) for each in releases for name in ("release", "leaderboard")
    ]
    plain = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
    with override_settings(STORAGES=settings.STORAGES | plain):
        failed = [path for path in paths if client.get(path).status_code != 200]
    submit_item(admin, create_item(admin, items.first().locale, question(1000)))
    return failed


if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "nrityam.settings"
    django.setup()
    from annotation.management.migrating import prepare_database

    prepare_database()
    print(json.dumps(read_facts() | ({"failed_pages": use_it()} if "--use" in sys.argv else {})))
