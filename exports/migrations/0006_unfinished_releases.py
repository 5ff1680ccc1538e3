from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("exports", "0005_finish_takedowns"),
    ]

    operations = [
        migrations.AddField(
            model_name="release",
            name="unfinished",
            field=models.BooleanField(default=False),
        ),
    ]
