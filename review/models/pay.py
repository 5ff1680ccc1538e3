from datetime import datetime

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.core.answer_formats import FORMATS
from annotation.models import Item, Locale, Project, User
from annotation.models.base import InsertOnly
from annotation.models.projects import between
from review.pay.money import MAX_AMOUNT, Money, validate_currency


class Activity(models.TextChoices):
    AUTHORING = "authoring", _("Writing")
    TRANSLATION = "translation", _("Translation")
    VALIDATION = "validation", _("Validation")
    OTHER_REVIEW = "other_review", _("Other review")
    POST_EDITING = "post_editing", _("Post-editing")


class Adjustment(models.TextChoices):
    BONUS = "bonus", _("Bonus")
    CORRECTION = "correction", _("Correction")
    REVERSAL = "reversal", _("Reversal")
    WRITE_OFF = "write_off", _("Written off")


ENTRY_KINDS = [*Activity.choices, *Adjustment.choices]


class Currency(InsertOnly):
    """A stored amount of this currency, divided by ten to the `exponent`, is what people read."""

    code = models.CharField(max_length=3, primary_key=True)
    exponent = models.PositiveSmallIntegerField()


class Rate(InsertOnly):
    """What an activity pays from `starts_at` on. No locale, format or difficulty means any."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="rates")
    locale = models.ForeignKey(Locale, models.PROTECT, null=True, blank=True, related_name="+")
    activity = models.CharField(max_length=20, choices=Activity)
    format = models.CharField(max_length=20, blank=True)
    difficulty = models.CharField(max_length=120, blank=True)
    amount = models.BigIntegerField(validators=between(0, MAX_AMOUNT))
    currency = models.CharField(max_length=3, validators=[validate_currency])
    starts_at = models.DateTimeField(default=timezone.now)

    @property
    def money(self) -> Money:
        return Money(self.amount, self.currency)

    @property
    def format_label(self) -> str:
        return gettext(FORMATS[self.format].label) if self.format else ""

    @property
    def ends_at(self) -> datetime | None:
        return self.ending.at if hasattr(self, "ending") else None

    @property
    def cancelled(self) -> bool:
        return self.ends_at is not None and self.ends_at < self.starts_at

    @property
    def can_end(self) -> bool:
        """A general rate that has begun is replaced instead, since no other would take over from it."""
        return bool(self.locale_id or self.format or self.difficulty) or self.starts_at > timezone.now()


class RateEnding(InsertOnly):
    """The rate prices nothing from this moment. Before its start, that cancels it."""

    rate = models.OneToOneField(Rate, models.PROTECT, primary_key=True, related_name="ending")
    at = models.DateTimeField(default=timezone.now)


class Work(InsertOnly):
    """Something that earns pay, recorded whether or not a rate prices it yet."""

    key = models.CharField(max_length=80, unique=True)
    project = models.ForeignKey(Project, models.PROTECT, related_name="work", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    item = models.ForeignKey(Item, models.PROTECT, related_name="work")
    activity = models.CharField(max_length=20, choices=Activity)
    difficulty = models.CharField(max_length=120, blank=True)
    done_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["project", "user", "activity"], name="work_by_person")]


class LedgerEntry(InsertOnly):
    """Signed minor units. The unique key is what keeps anything from being paid twice."""

    key = models.CharField(max_length=80, unique=True)
    project = models.ForeignKey(Project, models.PROTECT, related_name="ledger")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    item = models.ForeignKey(Item, models.PROTECT, null=True, related_name="+")
    work = models.OneToOneField(Work, models.PROTECT, null=True, related_name="entry")
    rate = models.ForeignKey(Rate, models.PROTECT, null=True, related_name="+", db_index=False)
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")
    activity = models.CharField(max_length=20, choices=ENTRY_KINDS)
    amount = models.BigIntegerField()
    currency = models.CharField(max_length=3)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        # Earnings are summed from this index alone.
        indexes = [
            models.Index(fields=["project", "user", "activity", "currency", "amount"], name="earnings")
        ]

    @property
    def money(self) -> Money:
        return Money(self.amount, self.currency)


class EntryReason(models.Model):
    """Why an adjustment was made. Apart from the ledger, because it may say something personal."""

    entry = models.OneToOneField(LedgerEntry, models.PROTECT, primary_key=True, related_name="reason")
    text = models.CharField(max_length=300)


class PayPeriod(InsertOnly):
    project = models.ForeignKey(Project, models.PROTECT, related_name="pay_periods")
    number = models.PositiveIntegerField()
    # It holds work done, and adjustments made, up to this moment.
    ends_at = models.DateTimeField()
    closed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("project", "number", name="one_period_number")]


class Payment(models.Model):
    """A period was paid out. The reference can be corrected."""

    period = models.OneToOneField(PayPeriod, models.PROTECT, primary_key=True, related_name="payment")
    reference = models.CharField(max_length=120)
    paid_at = models.DateTimeField(default=timezone.now)


class Statement(InsertOnly):
    """What a period owes one person in one currency."""

    period = models.ForeignKey(PayPeriod, models.PROTECT, related_name="statements")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    amount = models.BigIntegerField()
    currency = models.CharField(max_length=3)
    # [{"activity", "each", "count"}], which add up to the amount.
    lines = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint("period", "user", "currency", name="one_statement"),
            models.CheckConstraint(condition=models.Q(amount__gte=0), name="statement_not_negative"),
        ]

    @property
    def money(self) -> Money:
        return Money(self.amount, self.currency)

    @property
    def written_off(self) -> bool:
        return hasattr(self, "write_off")

    @property
    def payment(self) -> Payment | None:
        return None if self.written_off else getattr(self.period, "payment", None)


class StatementWriteOff(InsertOnly):
    """The statement is never paid, and `entry` takes its amount back in the ledger."""

    statement = models.OneToOneField(Statement, models.PROTECT, primary_key=True, related_name="write_off")
    entry = models.OneToOneField(LedgerEntry, models.PROTECT, related_name="+")


class StatementEntry(InsertOnly):
    """The primary key is what keeps an entry off a second statement."""

    entry = models.OneToOneField(LedgerEntry, models.PROTECT, primary_key=True, related_name="stated")
    statement = models.ForeignKey(Statement, models.PROTECT, related_name="entries")


class Budget(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="budgets")
    amount = models.BigIntegerField(validators=between(0, MAX_AMOUNT))
    currency = models.CharField(max_length=3, validators=[validate_currency])

    class Meta:
        constraints = [models.UniqueConstraint("project", "currency", name="one_budget")]
