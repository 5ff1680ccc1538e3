"""Work out again what is derived from text: search forms, duplicate keys and writing directions."""

from collections.abc import Iterator
from typing import Any

from babel import localedata
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from annotation.checks import search_form, sign_all
from annotation.core.countries import writing_direction
from annotation.core.kinds import KINDS
from annotation.core.records import Record, SourceInfo, Wording
from annotation.items.duplicates import local_keys

CHUNK = 200


def chunks(rows: "models.QuerySet[Any]") -> Iterator[list[Any]]:
    last = 0
    while chunk := list(rows.filter(pk__gt=last).order_by("pk")[:CHUNK]):
        last = chunk[-1].pk
        yield chunk


def fill_search(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    drafts, sources = (apps.get_model("annotation", name).objects for name in ("Draft", "Source"))
    for chunk in chunks(drafts.only("search")):
        for draft in chunk:
            draft.search = search_form(draft.search)
        drafts.bulk_update(chunk, ["search"])
    for chunk in chunks(sources.only("passage", "credit", "url")):
        for source in chunk:
            source.search = search_form(f"{source.passage} {source.credit} {source.url}")
        sources.bulk_update(chunk, ["search"])


def record_of(item: Any) -> Record:
    kind, source = KINDS[item.kind], item.source
    record = Record(kind=kind, answer_index=item.draft.answer_index)
    record.native, record.english = (Wording.from_dict(item.draft.text, end, kind) for end in ("", "_en"))
    if source:
        image = source.image
        record.image = f"images/{image.sha256}.{image.extension}" if image else source.missing_image
        record.source = SourceInfo(passage=source.passage)
    return record


def index_again(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    key_model = apps.get_model("annotation", "DuplicateKey")
    # Copies of gold items, and items that were taken down, have no keys and get none.
    indexed = models.Exists(key_model.objects.filter(item=models.OuterRef("pk")))
    items = apps.get_model("annotation", "Item").objects.filter(indexed)
    for chunk in chunks(items.select_related("draft", "source__image")):
        key_model.objects.filter(item__in=chunk).delete()
        key_model.objects.bulk_create(
            key_model(key=key, item_id=item.pk)
            for item, mark in zip(chunk, sign_all([record_of(item) for item in chunk]), strict=True)
            for key in local_keys(item.locale_id, mark.keys)
        )


def turn_locales(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """A language with no locale in CLDR ran left to right by default. For any other, an admin chose that."""
    for locale in apps.get_model("annotation", "Locale").objects.filter(direction="ltr"):
        if not localedata.exists(locale.language.replace("-", "_")):
            locale.direction = writing_direction(locale.language)
            locale.save(update_fields=["direction"])


class Migration(migrations.Migration):
    dependencies = [("annotation", "0007_source_versions")]

    operations = [
        migrations.AddField("source", "search", models.TextField(blank=True, editable=False)),
        migrations.RunPython(fill_search, migrations.RunPython.noop),
        migrations.RunPython(index_again, migrations.RunPython.noop),
        migrations.RunPython(turn_locales, migrations.RunPython.noop),
    ]
