from typing import Any

from django.db import migrations


def queue_jobs(apps: Any, schema_editor: Any) -> None:
    """Takedowns of 0.1.0 left notes, uploaded files and SQLite's free pages as they were."""
    for takedown in apps.get_model("exports", "Takedown").objects.order_by("pk"):
        apps.get_model("annotation", "Job").objects.create(
            project_id=takedown.project_id,
            created_by_id=takedown.created_by_id,
            kind="takedown",
            params={"takedown": takedown.pk},
        )


class Migration(migrations.Migration):
    dependencies = [("exports", "0004_erratum_withdrawals")]

    operations = [migrations.RunPython(queue_jobs, migrations.RunPython.noop)]
