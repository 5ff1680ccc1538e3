"""Sources. A row adds one, unless the very same is stored."""

import io
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from import_export.results import RowResult

from annotation.files import ListEntry
from annotation.models import Locale, Source
from annotation.resources.base import ListResource
from annotation.resources.columns import COUNTRY_HEADERS, Column, Row
from annotation.sources import collecting
from annotation.sources.images import CleanImage, clean_upload


@dataclass
class ListedSource:
    locale: Locale
    picture: CleanImage | None
    passage: str = ""
    image: str = ""
    kind: str = ""
    url: str = ""
    licence: str = ""
    credit: str = ""
    pk: None = None
    is_new: bool = True

    @property
    def details(self) -> dict[str, str]:
        return {name: getattr(self, name) for name in ("passage", *collecting.DETAILS)}


class SourceResource(ListResource):
    key_columns = ("locale", "passage", "image", *collecting.DETAILS)
    picture_column = "image"

    locale = Column(*COUNTRY_HEADERS)
    passage = Column("text", "context", "paragraph")
    image = Column("picture", "photo", "file", "image name")
    kind = Column("type", "source type", "kind of source")
    url = Column("link", "address", "web address")
    licence = Column("license")
    credit = Column("author", "attribution", "photographer")

    class Meta:
        force_init_instance = True

    def row_of(self, entry: ListEntry) -> Row:
        row, picture = super().row_of(entry), None
        if entry.picture:
            picture = clean_upload(io.BytesIO(entry.picture.read()))
            row["image"] = row["image"] or entry.picture.name
        elif row["image"]:
            raise ValidationError(
                _("The picture “%(name)s” is not among the files.") % {"name": row["image"]}
            )
        if picture and self.task.dry_run:
            # A rollback takes back the picture's row, but would leave its file.
            picture = picture._replace(content=None)
        kind = row["kind"] and (collecting.kind_named(row["kind"]) or Source.Kind.OTHER.value)
        return row | {"picture": picture, "kind": kind}

    def init_instance(self, row: Row) -> ListedSource:
        return ListedSource(self.locale_of(row), row["picture"])

    def identity(self, instance: ListedSource, row: Row) -> Hashable:
        return (
            instance.locale.pk,
            instance.picture and instance.picture.image.sha256,
            *instance.details.values(),
        )

    def save(self, instance: ListedSource, row: Row) -> None:
        _source, instance.is_new = collecting.ensure_source(
            self.actor, instance.locale, image=instance.picture, **instance.details
        )

    def after_import_row(self, row: Row, row_result: RowResult, **kwargs: Any) -> None:
        super().after_import_row(row, row_result, **kwargs)
        if not row_result.instance.is_new:
            row_result.import_type = RowResult.IMPORT_TYPE_SKIP
