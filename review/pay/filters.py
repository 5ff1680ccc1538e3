"""Narrowing the ledger. Pages, downloads and the API take the same query parameters."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.people import team
from review.models.pay import ENTRY_KINDS, LedgerEntry
from review.pay import ledger

ANY = [("", _("Any"))]


class LedgerFilter(forms.Form):
    user = forms.CharField(label=_("Person"), required=False, widget=forms.HiddenInput, max_length=80)
    activity = forms.ChoiceField(label=_("Activity"), required=False, choices=[*ANY, *ENTRY_KINDS])
    statement = forms.IntegerField(required=False, min_value=1, max_value=2**31, widget=forms.HiddenInput)

    def __init__(self, member: access.Member, data: Any) -> None:
        super().__init__(data)
        self.member = member
        if member.is_admin:
            people = [(user.username, str(user)) for user in team.people(member.project)]
            self.fields["user"].widget = forms.Select(choices=[*ANY, *people])

    def entries(self) -> QuerySet[LedgerEntry]:
        """Call once the form is valid."""
        paths = {"user": "user__username", "activity": "activity", "statement": "stated__statement"}
        chosen = {paths[name]: value for name, value in self.cleaned_data.items() if value}
        related = ("user", "item", "reason", "reversal", "stated__statement__period")
        return ledger.entries(self.member).filter(**chosen).select_related(*related)
