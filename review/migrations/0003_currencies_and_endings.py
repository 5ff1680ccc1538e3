import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0002_confirmations"),
    ]

    operations = [
        migrations.CreateModel(
            name="Currency",
            fields=[
                ("code", models.CharField(max_length=3, primary_key=True, serialize=False)),
                ("exponent", models.PositiveSmallIntegerField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="RateEnding",
            fields=[
                (
                    "rate",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="ending",
                        serialize=False,
                        to="review.rate",
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AlterField(
            model_name="ledgerentry",
            name="activity",
            field=models.CharField(
                choices=[
                    ("authoring", "Writing"),
                    ("translation", "Translation"),
                    ("validation", "Validation"),
                    ("other_review", "Other review"),
                    ("bonus", "Bonus"),
                    ("correction", "Correction"),
                    ("reversal", "Reversal"),
                    ("write_off", "Written off"),
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="StatementWriteOff",
            fields=[
                (
                    "statement",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="write_off",
                        serialize=False,
                        to="review.statement",
                    ),
                ),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="review.ledgerentry"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
