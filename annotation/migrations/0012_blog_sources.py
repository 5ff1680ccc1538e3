from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0011_amendments"),
    ]

    operations = [
        migrations.AlterField(
            model_name="source",
            name="kind",
            field=models.CharField(
                blank=True,
                choices=[
                    ("wikipedia", "Wikipedia"),
                    ("government_site", "Government culture site"),
                    ("dance_blog", "Local dance blog"),
                    ("blog", "Local blog"),
                    ("culture_journal", "Culture journal"),
                    ("news_outlet", "News outlet"),
                    ("other", "Other"),
                ],
                max_length=30,
                verbose_name="kind of source",
            ),
        ),
    ]
