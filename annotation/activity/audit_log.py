"""Reading the audit trail. The page, its download and the API take the same query parameters."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.items.filters import day_start
from annotation.models import Event, Project, Role, Verb
from annotation.people import team

ANY = [("", _("Any"))]
# The keys of an event's data that hold a person's id.
PEOPLE = ("user", "former_author")

LABELS = {"amount": "amount in minor units"}


class DayField(forms.DateField):
    def __init__(self, **options: Any) -> None:
        super().__init__(widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), **options)


class AuditFilter(forms.Form):
    person = forms.ChoiceField(label=_("By or about"), required=False)
    verb = forms.CharField(label=_("Action"), required=False, max_length=40)
    item = forms.CharField(label=_("Item's id"), required=False, max_length=40)
    since = DayField(label=_("From"), required=False)
    until = DayField(label=_("To"), required=False)

    def __init__(self, member: access.Member, data: Any) -> None:
        super().__init__(data)
        self.project = member.require(Role.ADMIN).project
        self.people = {user.username: user for user in team.people(self.project)}
        people = [(username, str(user)) for username, user in self.people.items()]
        self.fields["person"] = forms.ChoiceField(
            label=_("By or about"), required=False, choices=[*ANY, *people]
        )

    def offer_verbs(self) -> None:
        verbs = self.project.events.values_list("verb", flat=True).distinct().order_by("verb")
        self.fields["verb"].widget = forms.Select(
            choices=[*ANY, *((verb, Verb(verb).label) for verb in verbs)]
        )

    def events(self) -> QuerySet[Event]:
        """Newest first. Call once the form is valid."""
        tests = [self._test(name, value) for name, value in self.cleaned_data.items() if value]
        return self.project.events.filter(*tests).select_related("actor", "item").order_by("-pk")

    def _test(self, name: str, value: Any) -> Q:
        match name:
            case "person":
                return Q(actor=self.people[value]) | Q(data__user=self.people[value].pk)
            case "item":
                return Q(item__public_id=value)
            case "since":
                return Q(created_at__gte=day_start(value))
            case "until":
                return Q(created_at__lte=day_start(value) + timedelta(days=1, microseconds=-1))
        return Q(verb=value)


@dataclass(frozen=True)
class AuditLine:
    """An event with people's usernames, as they are today, in place of their ids."""

    event: Event
    data: dict[str, Any]

    @property
    def action(self) -> str:
        return str(Verb(self.event.verb).label)

    @property
    def details(self) -> str:
        told = {
            name: ", ".join(map(str, value)) if isinstance(value, list) else value
            for name, value in self.data.items()
        }
        return "; ".join(
            f"{LABELS.get(name) or name.replace('_', ' ')}: {value}"
            for name, value in told.items()
            if value not in (None, "")
        )


def lines(project: Project, events: Iterable[Event]) -> Iterator[AuditLine]:
    names = dict(team.people(project).values_list("pk", "username"))
    for event in events:
        named = {key: names.get(event.data[key], event.data[key]) for key in PEOPLE if key in event.data}
        yield AuditLine(event, event.data | named)
