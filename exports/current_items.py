"""Items as they are now, read as plain rows: model instances would take most of an export's time."""

from collections.abc import Iterator

from django.db.models import QuerySet

from annotation.core.answer_formats import FORMATS
from annotation.core.kinds import KINDS
from annotation.core.records import SOURCE_FIELDS, Record, SourceInfo, Wording
from annotation.models import Item
from annotation.models.chunks import in_chunks

COLUMNS = (
    *("public_id", "locale__country", "locale__continent", "locale__language", "kind", "format"),
    *("tags", "confirmed_difficulty", "draft__text", "draft__answer_index", "external_id", "draft__extra"),
    *("source__image__sha256", "source__image__extension", "source__missing_image"),
    *(f"source__{name}" for name in ("public_id", *SOURCE_FIELDS[1:])),
    *("original__public_id", "original__locale__country", "original__locale__continent"),
)


def extra_headers(items: QuerySet[Item]) -> list[str]:
    extras = items.exclude(draft__extra={}).values_list("draft__extra", flat=True)
    return sorted({header for extra in in_chunks(extras) for header in extra})


def current_records(items: QuerySet[Item]) -> Iterator[Record]:
    for row in in_chunks(items.order_by("pk").values_list(*COLUMNS)):
        tags, difficulty, text, key, external_id, extra, sha256, extension, missing_image, *source = row[6:-3]
        record = Record(*row[:4])
        record.kind = kind = KINDS[row[4]]
        record.format = FORMATS[row[5]]
        record.native, record.english = (
            Wording.from_dict(text, "", kind),
            Wording.from_dict(text, "_en", kind),
        )
        record.answer_index, record.external_id, record.extra = key, external_id, extra
        record.tags = tags | {"difficulty": difficulty} if difficulty else tags
        record.image = f"images/{sha256}.{extension}" if sha256 else missing_image or ""
        record.source = SourceInfo(*source) if source[0] else None
        if row[-3]:
            record.translation_locale = "-".join(filter(None, [record.country, record.language]))
            record.original_id, record.country, record.continent = row[-3:]
        yield record
