"""The columns of a list, and how their cells are read.

The library's own widgets guess: they read 1.5 as the integer 1, and any unknown word as false.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from import_export.fields import Field
from import_export.widgets import Widget

from annotation.models import Locale
from annotation.projects.locales import locale_with_code

Row = dict[str, Any]
COUNTRY_HEADERS = ("country", "country code")


class Column(Field):
    """`headers` are its other names. A `required` one must be in the file, and filled in every row."""

    def __init__(self, *headers: str, required: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.headers, self.required = headers, required

    @property
    def is_numeric(self) -> bool:
        field = self.widget.field if isinstance(self.widget, FormWidget) else None
        return isinstance(field, forms.IntegerField | forms.DecimalField)

    def clean(self, row: Mapping[str, Any], **kwargs: Any) -> Any:
        if not row[self.column_name]:
            if self.required:
                raise ValidationError({self.column_name: _("This cell is empty.")})
            return None
        try:
            return super().clean(row, **kwargs)
        except ValidationError as error:
            raise ValidationError({self.column_name: error.messages}) from error


class FormWidget(Widget):
    """Reads a cell as a form would read the same text."""

    def __init__(self, field: forms.Field) -> None:
        super().__init__()
        self.field = field

    def clean(self, value: str, row: Row | None = None, **kwargs: Any) -> Any:
        return self.field.clean(value)


class WordWidget(Widget):
    """One of a few words, in any case."""

    def __init__(self, words: Iterable[str]) -> None:
        super().__init__()
        self.words = list(words)

    def clean(self, value: str, row: Row | None = None, **kwargs: Any) -> Any:
        if value.casefold() not in self.words:
            raise ValidationError(_("Choose one of: %(known)s.") % {"known": ", ".join(self.words)})
        return value.casefold()


class YesNoWidget(WordWidget):
    def __init__(self) -> None:
        super().__init__(["yes", "no", "true", "false", "1", "0"])

    def clean(self, value: str, row: Row | None = None, **kwargs: Any) -> bool:
        return super().clean(value) in ("yes", "true", "1")

    def render(self, value: bool, obj: Any = None, **kwargs: Any) -> str:
        return "yes" if value else "no"


class LocaleWidget(Widget):
    """IN-hi, IN or India."""

    def __init__(self, locales: Iterable[Locale]) -> None:
        super().__init__()
        self.locales = list(locales)

    def clean(self, value: str, row: Row | None = None, **kwargs: Any) -> Locale:
        if locale := locale_with_code(self.locales, value):
            return locale
        name = value.casefold()
        named = [at for at in self.locales if name in (at.country.casefold(), at.country_name.casefold())]
        if len(named) == 1:
            return named[0]
        message = (
            _("“%(written)s” has several languages here. Write one of: %(known)s.")
            if named
            else _("“%(written)s” is not one of the project's countries: %(known)s.")
        )
        known = ", ".join(at.code for at in named or self.locales)
        raise ValidationError(message % {"written": value, "known": known})

    def render(self, value: Locale | None, obj: Any = None, **kwargs: Any) -> str:
        return value.code if value else ""
