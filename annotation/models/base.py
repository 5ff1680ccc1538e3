"""What all tables share."""

import secrets
from typing import Any, NoReturn, Self

from django.db import models

from annotation.core.records import nfc

# No vowels and no look-alikes, so an id spells no word and can be read aloud.
ID_ALPHABET = "23456789bcdfghjkmnpqrstvwxz"
ID_LENGTH = 12
ID_PATTERN = f"[{ID_ALPHABET}]{{{ID_LENGTH}}}"


def new_public_id() -> str:
    number = secrets.randbits(128)
    base = len(ID_ALPHABET)
    return "".join(ID_ALPHABET[number // base**place % base] for place in range(ID_LENGTH))


class InsertOnlyError(RuntimeError):
    pass


def refuse(*args: Any, **kwargs: Any) -> NoReturn:
    raise InsertOnlyError("These rows are never changed or deleted. Add a new one.")


class InsertOnlyQuerySet(models.QuerySet[Any]):
    def update(self, **kwargs: Any) -> NoReturn:
        refuse()

    def bulk_update(self, *args: Any, **kwargs: Any) -> NoReturn:
        refuse()

    def delete(self) -> NoReturn:
        refuse()


class InsertOnly(models.Model):
    """A row of the record: once written, it is neither updated nor deleted."""

    objects: "models.Manager[Self]" = InsertOnlyQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            refuse()
        super().save(*args, **{**kwargs, "force_insert": True})

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        refuse()


# What a takedown leaves in place of a text, or of a picture's name.
REMOVED = "[taken down]"


def redact(rows: models.QuerySet[Any], **values: Any) -> int:
    """The one way to change insert-only rows. It is for the audited legal takedown alone."""
    return models.QuerySet.update(rows, **values)


def fill(row: models.Model, values: dict[str, Any]) -> None:
    """Set and validate a person's input, so that both databases refuse the same things."""
    for name, value in values.items():
        setattr(row, name, nfc(value) if isinstance(value, str) else value)
    row.full_clean()
