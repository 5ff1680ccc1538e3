from typing import Any

from django.db import migrations
from django.db.models import F


def read_the_audit_log(apps: Any, schema_editor: Any) -> None:
    """A release that was published and then made private has been downloaded all the same."""
    releases = apps.get_model("exports", "Release").objects.filter(first_published_at=None)
    events = apps.get_model("annotation", "Event").objects.filter(verb="release_published")
    for data, at in events.order_by("pk").values_list("data", "created_at"):
        releases.filter(pk=data["release"]).update(first_published_at=at)
    releases.filter(published=True).update(first_published_at=F("frozen_at"))


class Migration(migrations.Migration):
    dependencies = [("exports", "0002_release_history")]

    operations = [migrations.RunPython(read_the_audit_log, migrations.RunPython.noop)]
