import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0006_evidence_occurrence"),
    ]

    operations = [
        migrations.AddField(
            model_name="source",
            name="first_version",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.source",
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="retired",
            field=models.BooleanField(default=False),
        ),
    ]
