import django.db.models.deletion
from django.db import migrations, models


def versions() -> models.JSONField:
    return models.JSONField(blank=True, default=dict, editable=False)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0023_interface_language")]

    operations = [
        migrations.CreateModel(
            name="GuidelineVersions",
            fields=[
                ("versions", versions()),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.project",
                    ),
                ),
            ],
            options={"abstract": False},
        ),
        *(
            migrations.AddField(model_name=name, name="versions", field=versions())
            for name in ("announcement", "axis", "criterion", "onboardingplan", "term")
        ),
    ]
