from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0003_judging"),
    ]

    operations = [
        migrations.AddField(
            model_name="prediction",
            name="follow_up",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="prediction",
            name="followed_up",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="run",
            name="cut_off",
            field=models.PositiveIntegerField(default=0),
        ),
        # The runs that exist were made by the first reader.
        migrations.AddField(
            model_name="run",
            name="reader",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AlterField(
            model_name="run",
            name="reader",
            field=models.PositiveSmallIntegerField(default=2),
        ),
    ]
