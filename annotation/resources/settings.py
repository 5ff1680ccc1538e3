"""Countries, terms and the glossary."""

import re
from collections.abc import Hashable, Iterable
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from import_export.widgets import Widget

from annotation.files import ListEntry
from annotation.importing.list_outcomes import ListImport
from annotation.models import Axis, GlossaryTerm, Locale, Term
from annotation.projects import configuration
from annotation.projects.locales import locale_with_code
from annotation.projects.terms import Vocabulary
from annotation.resources.base import ListResource
from annotation.resources.columns import COUNTRY_HEADERS, Column, FormWidget, Row, WordWidget, YesNoWidget

# Such as fr, pt-BR or zh-Hant, where IN-hi and in-hi begin with a country.
LANGUAGE_ALONE = re.compile(r"[a-z]{2,3}(-[A-Z0-9][-\w]*)?")


class SettingsResource(ListResource):
    table: configuration.SettingsTable

    def save(self, instance: Any, row: Row) -> None:
        values = {name: getattr(instance, name) for name in self.table.fields}
        configuration.save_row(self.actor, self.project, self.table, values, instance)


class GlossaryResource(SettingsResource):
    table = configuration.GLOSSARY
    key_columns = ("locale", "english")

    locale = Column(*COUNTRY_HEADERS)
    english = Column("en", "term", required=True)
    native = Column("translation", "local", required=True)
    note = Column("notes", "meaning")

    def get_instance(self, instance_loader: Any, row: Row) -> GlossaryTerm | None:
        return self.locale_of(row).glossary.filter(english=row["english"]).first()

    def init_instance(self, row: Row) -> GlossaryTerm:
        return GlossaryTerm()


class CountryResource(SettingsResource):
    table = configuration.LOCALES
    key_columns = ("country", "language")

    # Stands for the next two.
    locale = Column(readonly=True)
    country = Column("country code")
    language = Column("language code")
    continent = Column()
    direction = Column("writing direction", widget=WordWidget(["ltr", "rtl"]))
    text_target = Column("text items wanted", widget=FormWidget(forms.IntegerField()))
    image_target = Column("image items wanted", widget=FormWidget(forms.IntegerField()))
    true_word = Column("word for true")
    false_word = Column("word for false")

    def row_of(self, entry: ListEntry) -> Row:
        row = super().row_of(entry)
        code = entry.values["locale"].replace("_", "-")
        if code and (stored := locale_with_code(self.project.locales.all(), code)):
            row["country"], row["language"] = stored.country, stored.language
        elif LANGUAGE_ALONE.fullmatch(code):
            row["country"], row["language"] = "", code
        elif code:
            row["country"], _dash, row["language"] = code.partition("-")
        return row | {
            "locale": "",
            "country": row["country"].upper(),
            "language": row["language"].replace("_", "-"),
        }

    def get_instance(self, instance_loader: Any, row: Row) -> Locale | None:
        alike = self.project.locales.filter(country=row["country"])
        return locale_with_code(alike, Locale(country=row["country"], language=row["language"]).code)

    def init_instance(self, row: Row) -> Locale:
        return Locale(project=self.project)

    def identity(self, instance: Locale, row: Row) -> Hashable:
        return instance.code.casefold()


class TagWidget(Widget):
    """A tag's code or label."""

    def __init__(self, axes: Iterable[Axis]) -> None:
        super().__init__()
        self.axes = list(axes)

    def clean(self, value: str, row: Row | None = None, **kwargs: Any) -> Axis:
        named = {axis.label.casefold(): axis for axis in self.axes} | {axis.code: axis for axis in self.axes}
        if value.casefold() not in named:
            message = _("“%(written)s” is not one of the project's tags: %(known)s.")
            raise ValidationError(message % {"written": value, "known": ", ".join(a.code for a in self.axes)})
        return named[value.casefold()]

    def render(self, value: Axis | None, obj: Any = None, **kwargs: Any) -> str:
        return value.code if value else ""


class TermResource(SettingsResource):
    table = configuration.TERMS
    key_columns = ("tag", "code")

    tag = Column("axis", attribute="axis", required=True)
    code = Column()
    label = Column("term", "name")
    help = Column("one line of help", "description")
    example = Column()
    locale = Column(*COUNTRY_HEADERS, "offered only in")
    sensitive = Column(widget=YesNoWidget())
    retired = Column(widget=YesNoWidget())

    def __init__(self, task: ListImport) -> None:
        super().__init__(task)
        self.vocabulary = Vocabulary(self.project.pk)
        self.fields["tag"].widget = TagWidget(self.vocabulary.axes.values())

    def get_instance(self, instance_loader: Any, row: Row) -> Term | None:
        axis, written = self.cell(row, "tag"), row["code"] or row["label"]
        alike = self.vocabulary.find(axis.code, written)
        return axis.terms.filter(code=written).first() or (alike and axis.terms.filter(pk=alike.pk).first())

    def init_instance(self, row: Row) -> Term:
        return Term(code=row["label"], label=row["code"])

    def identity(self, instance: Term, row: Row) -> Hashable:
        # An item's tag is matched in any case, so it could not tell two such terms apart.
        return instance.axis_id, instance.code.casefold()
