"""The forms of the pay pages, in which amounts are typed as decimals."""

import secrets
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.activity.audit_log import DayField
from annotation.pages.forms import LocaleField
from review.models.pay import Activity, Adjustment
from review.pay.money import minor_units


class MoneyForm(forms.Form):
    """Cleans `amount` to minor units."""

    amount = forms.DecimalField(label=_("Amount"), max_digits=12, help_text=_("Such as 0.25."))
    currency = forms.CharField(label=_("Currency"), initial="USD", max_length=3)

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if "amount" in values and "currency" in values:
            values["amount"] = minor_units(values["amount"], values["currency"].upper())
        return values


class RateForm(MoneyForm):
    activity = forms.ChoiceField(label=_("Activity"), choices=Activity)
    locale = LocaleField(required=False, empty_label=_("Every country"))
    format = forms.ChoiceField(label=_("Format"), required=False)
    difficulty = forms.ChoiceField(required=False)
    amount = forms.DecimalField(
        label=_("Amount per item"), min_value=0, max_digits=12, help_text=_("Such as 0.25.")
    )
    starts_at = DayField(
        label=_("From"), required=False, help_text=_("A day in UTC. Leave it empty to start now.")
    )
    field_order = ["activity", "locale", "format", "difficulty", "amount", "currency", "starts_at"]


class BudgetForm(MoneyForm):
    amount = forms.DecimalField(
        label=_("Budget"), min_value=0, max_digits=12, help_text=_("One for each currency. 0 removes it.")
    )


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"),
        help_text=_("The person reads it."),
        widget=forms.TextInput({"dir": "auto"}),
        max_length=300,
    )


class AdjustmentForm(MoneyForm, ReasonForm):
    activity = forms.ChoiceField(label=_("Kind"), choices=Adjustment.choices[:2])
    amount = forms.DecimalField(
        label=_("Amount"), max_digits=12, help_text=_("A correction can be negative.")
    )
    # New each time the form is shown, so that sending it twice pays once.
    key = forms.CharField(widget=forms.HiddenInput, initial=secrets.token_hex, max_length=80)
    field_order = ["activity", "amount", "currency", "reason"]


class ClosingForm(forms.Form):
    last_day = DayField(
        label=_("Last day"),
        required=False,
        help_text=_("In UTC. Leave it empty to take everything up to now."),
    )
    number = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=10**6)


class PaymentForm(forms.Form):
    reference = forms.CharField(
        label=_("Payment reference"),
        help_text=_("Such as the number of the transfer. Everyone who is paid sees it."),
        max_length=120,
    )
