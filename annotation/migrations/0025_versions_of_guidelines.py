from typing import Any

from django.db import migrations


def add_rows(apps: Any, schema_editor: Any) -> None:
    projects = apps.get_model("annotation", "Guideline").objects.values_list("project", flat=True)
    versions = apps.get_model("annotation", "GuidelineVersions")
    versions.objects.bulk_create(versions(project_id=pk) for pk in sorted(set(projects)))


class Migration(migrations.Migration):
    dependencies = [("annotation", "0024_versions_in_other_languages")]

    operations = [migrations.RunPython(add_rows, migrations.RunPython.noop)]
