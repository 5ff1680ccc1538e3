"""Rates from a file. A rate is never edited: a row sets a new one in its place."""

from collections.abc import Hashable
from datetime import UTC, datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.core.answer_formats import FORMATS
from annotation.files import ListEntry
from annotation.importing.list_outcomes import ListImport
from annotation.projects.terms import Vocabulary
from annotation.resources.base import ListResource
from annotation.resources.columns import COUNTRY_HEADERS, Column, FormWidget, Row, WordWidget
from review.models import Activity, Rate
from review.pay import ledger, rates
from review.pay.money import minor_units, validate_currency


class AmountColumn(Column):
    """Written as a decimal, and stored in minor units."""

    def clean(self, row: Any, **kwargs: Any) -> int:
        major = super().clean(row, **kwargs)
        validate_currency(row["currency"])
        return minor_units(major, row["currency"])

    def export(self, instance: Rate, **kwargs: Any) -> str:
        return "" if instance.amount is None else str(instance.money.major)


class MomentWidget(FormWidget):
    def __init__(self) -> None:
        # ISO 8601 alone: 03/04/2030 is another day in another country.
        field = forms.DateTimeField(
            validators=[MaxValueValidator(datetime(9000, 1, 1, tzinfo=UTC))],
            input_formats=[],
            error_messages={"invalid": _("Write it as 2030-12-31.")},
        )
        super().__init__(field)

    def render(self, value: datetime | None, obj: Any = None, **kwargs: Any) -> str:
        return f"{timezone.localtime(value):%Y-%m-%d %H:%M %Z}" if value else ""


def _second(at: datetime | None) -> datetime | None:
    """A download leaves out the rest."""
    return at and at.replace(microsecond=0)


class RateResource(ListResource):
    key_columns = ("activity", "locale", "format", "difficulty")

    activity = Column(widget=WordWidget(Activity.values), required=True)
    locale = Column(*COUNTRY_HEADERS)
    format = Column(widget=WordWidget(list(FORMATS)))
    difficulty = Column()
    amount = AmountColumn("rate", widget=FormWidget(forms.DecimalField(max_digits=16)), required=True)
    currency = Column(required=True)
    starts_at = Column("from", widget=MomentWidget(), readonly=True)
    ends_at = Column(widget=MomentWidget(), readonly=True)

    def __init__(self, task: ListImport) -> None:
        super().__init__(task)
        self.vocabulary = Vocabulary(self.project.pk)

    def group_of(self, entry: ListEntry) -> str:
        """A rate for a later day replaces the one that an earlier row sets."""
        return entry.values["activity"].casefold()

    def row_of(self, entry: ListEntry) -> Row:
        row = super().row_of(entry)
        difficulty = row["difficulty"] and self.vocabulary.find("difficulty", row["difficulty"])
        known = {"difficulty": difficulty.code} if difficulty else {}
        return row | known | {"currency": row["currency"].upper(), "downloaded": None}

    def get_instance(self, instance_loader: Any, row: Row) -> Rate | None:
        scope = {name: self.cell(row, name) for name in ("activity", "locale")}
        scope["format"] = row["format"] and self.cell(row, "format")
        alike = list(rates.rates_of(self.project).filter(**scope, difficulty=row["difficulty"]))
        said = [self.cell(row, name) for name in ("amount", "currency", "starts_at", "ends_at")]
        for rate in alike:
            if said == [rate.amount, rate.currency, _second(rate.starts_at), _second(rate.ends_at)]:
                row["downloaded"] = rate.pk
                return rate
        if row["ends_at"]:
            raise ValidationError({"ends_at": _("A file cannot end a rate. End it on the page of rates.")})
        now = timezone.now()
        return next(iter(rates.rates_in_force(alike, max(self.cell(row, "starts_at") or now, now))), None)

    def init_instance(self, row: Row) -> Rate:
        return Rate()

    def identity(self, instance: Rate, row: Row) -> Hashable:
        return row["downloaded"] or (super().identity(instance, row), self.cell(row, "starts_at"))

    def save(self, instance: Rate, row: Row) -> None:
        start = self.cell(row, "starts_at")
        # Whoever edits the amount in a download leaves the day on which the old rate began.
        if instance.pk and start == _second(instance.starts_at):
            start = max(instance.starts_at, timezone.now())
        values = {name: getattr(instance, name) for name in (*self.key_columns, "amount", "currency")}
        instance.starts_at = ledger.add_rate(self.actor, self.project, starts_at=start, **values).starts_at
