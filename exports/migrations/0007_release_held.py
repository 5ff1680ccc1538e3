from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0025_versions_of_guidelines"),
        ("exports", "0006_unfinished_releases"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="releaseitem",
            index=models.Index(
                fields=["release", "position", "taken_down", "item", "revision"], name="release_held"
            ),
        ),
    ]
