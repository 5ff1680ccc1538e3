"""Narrowing a list of items. Pages and the API take the same query parameters."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, time
from typing import Any, NamedTuple

from django import forms
from django.db.models import Func, Q, QuerySet, TextField, Value
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast, Coalesce, NullIf
from django.db.models.lookups import IsNull
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from annotation import access
from annotation.checks import search_words
from annotation.checks.labels import LABELS as FINDING_LABELS
from annotation.core.defects import defect_choices
from annotation.families.queries import ORIGINALS, STANDINGS, TRANSLATIONS
from annotation.models import Event, Item, Phase, Project, State, Verb
from annotation.models.base import ID_PATTERN
from annotation.models.projects import AXIS_CODE, FORMAT_CHOICES
from annotation.models.verbs import OBJECTING

ANY = [("", _("Any"))]
# The upper app that records work fills this in: by filter, the item ids for a username.
WORK_FILTERS: dict[str, Callable[[str], QuerySet[Any, Any]]] = {}
# And this: each cause that the progress page gives, by its code.
CAUSE_FILTERS: dict[str, "CauseFilter"] = {}
OFFERED_IMPORTS = 100
ON_THEIR_WAY = (State.IN_TRANSLATION, State.IN_REVIEW, State.CHANGES_REQUESTED, State.APPROVED)


class CauseFilter(NamedTuple):
    label: StrOrPromise
    items: Callable[[Project], QuerySet[Item]]


class ItemFilter(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, max_length=300)
    state = forms.ChoiceField(label=_("State"), required=False, choices=ANY + State.choices)
    locale = forms.ChoiceField(label=_("Country"), required=False)
    modality = forms.ChoiceField(
        label=_("Text or image"), required=False, choices=[*ANY, ("text", _("Text")), ("image", _("Image"))]
    )
    # The API's framework has taken the name "format".
    answer_format = forms.ChoiceField(label=_("Format"), required=False, choices=[*ANY, *FORMAT_CHOICES])
    languages = forms.ChoiceField(
        label=_("Languages"), required=False, choices=[*ANY, ("one", _("One only")), ("both", _("Both"))]
    )
    translation = forms.ChoiceField(
        label=_("Translations"),
        required=False,
        choices=[
            *ANY,
            ("no", _("Originals only")),
            ("yes", _("Translations only")),
            *((name, each.label) for name, each in STANDINGS.items()),
        ],
    )
    translated_from = forms.ChoiceField(label=_("Translated from"), required=False)
    translation_of = forms.CharField(
        label=_("Translation of"), required=False, widget=forms.HiddenInput, max_length=80
    )
    defect = forms.ChoiceField(label=_("Defect found"), required=False)
    finding = forms.CharField(label=_("Finding"), required=False, max_length=80)
    author = forms.CharField(label=_("Author"), required=False, widget=forms.HiddenInput, max_length=80)
    source = forms.CharField(label=_("Source"), required=False, widget=forms.HiddenInput, max_length=80)
    batch = forms.IntegerField(
        label=_("Import"), required=False, widget=forms.HiddenInput, min_value=1, max_value=2**53
    )
    phase = forms.ChoiceField(label=_("Phase"), required=False, choices=Phase, widget=forms.HiddenInput)
    reviewer = forms.CharField(label=_("Reviewer"), required=False, widget=forms.HiddenInput, max_length=80)
    unpriced = forms.CharField(
        label=_("Unpriced work of"), required=False, widget=forms.HiddenInput, max_length=80
    )
    counted = forms.ChoiceField(
        label=_("Sent"),
        required=False,
        choices=[("yes", _("Approved or on its way"))],
        widget=forms.HiddenInput,
    )
    reviewed = forms.ChoiceField(
        label=_("Approval"), required=False, choices=[("yes", _("By review"))], widget=forms.HiddenInput
    )
    since = forms.DateField(
        label=_("State last changed on or after"), required=False, widget=forms.HiddenInput
    )
    before = forms.DateField(label=_("State last changed before"), required=False, widget=forms.HiddenInput)
    untagged = forms.RegexField(
        AXIS_CODE, label=_("Without"), required=False, widget=forms.HiddenInput, max_length=80
    )

    def __init__(self, member: access.Member, data: Any) -> None:
        super().__init__(data)
        self.member = member
        self.locales = {locale.code: locale for locale in member.project.locales.all()}
        self.vocabulary = member.vocabulary
        reachable = {m.locale_id for m in member.memberships}
        offered = [(code, str(at)) for code, at in self.locales.items() if {None, at.pk} & reachable]
        self.fields["locale"] = forms.ChoiceField(
            label=_("Country"), required=False, choices=[*ANY, *offered]
        )
        self.fields["translated_from"] = forms.ChoiceField(
            label=_("Translated from"),
            required=False,
            choices=[(code, str(at)) for code, at in self.locales.items()],
            widget=forms.HiddenInput,
        )
        self.fields["held_up_by"] = forms.ChoiceField(
            label=_("Held up by"),
            required=False,
            choices=[(code, cause.label) for code, cause in CAUSE_FILTERS.items() if member.oversees],
            widget=forms.HiddenInput,
        )
        if member.manages:
            self.fields["prioritised"] = forms.ChoiceField(
                label=_("Priority"), required=False, choices=[*ANY, ("yes", _("First in the queue"))]
            )
        self.fields["defect"] = forms.ChoiceField(
            label=_("Defect found"), required=False, choices=[*ANY, *defect_choices(member.project.item_kind)]
        )
        self.axes = [code for code in self.vocabulary.axes if code not in self.fields and code != "page"]
        for code in self.axes:
            terms = [(term.code, term.worded()) for term in self.vocabulary.terms(code)]
            label = self.vocabulary.axes[code].worded()
            self.fields[code] = forms.ChoiceField(label=label, required=False, choices=[*ANY, *terms])

    def offer_choices(self) -> None:
        """For a page. The API takes any finding's code and any import's id."""
        member = self.member
        if not member.project.items.filter(TRANSLATIONS).exists():
            self.fields["translation"].widget = forms.HiddenInput()
            if self.cleaned_data.get("translation") == "no":
                del self.cleaned_data["translation"]
        if len(member.project.formats) < 2:
            self.fields["answer_format"].widget = forms.HiddenInput()
        made = member.project.batches.filter(created__gt=0).order_by("-pk")
        own = made if member.browses_all else made.filter(Q(created_by=member.user) | Q(author=member.user))
        offered: dict[str, dict[Any, Any]] = {
            "finding": {code: _(label) for code, label in FINDING_LABELS[member.project.item_kind].items()},
            "batch": {
                each.pk: f"{each.created_at:%Y-%m-%d} · {', '.join(each.names)[:60]}"
                for each in own.only("project", "files", "created_at")[:OFFERED_IMPORTS]
            },
        }
        for name, choices in offered.items():
            if chosen := self.cleaned_data.get(name):
                choices.setdefault(chosen, chosen)
            if choices:
                self.fields[name].widget = forms.Select(choices=[*ANY, *choices.items()])

    def items(self) -> QuerySet[Item]:
        """Call once the form is valid."""
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        items = access.items(self.member)
        for name, value in chosen.items():
            items = tagged(items, name, value) if name in self.axes else items.filter(self._test(name, value))
        return items

    def _test(self, name: str, value: Any) -> Q:
        match name:
            case "q":
                return _matching(value)
            case "locale":
                return Q(locale=self.locales[value])
            case "translation":
                return {"no": ORIGINALS, "yes": TRANSLATIONS}.get(value) or STANDINGS[value].test
            case "translated_from":
                return Q(original__locale=self.locales[value])
            case "translation_of":
                return Q(original__public_id=value)
            case "modality":
                return Q(has_image=value == "image")
            case "answer_format":
                return Q(format=value)
            case "languages":
                return (
                    Q(draft__language_count=2)
                    if value == "both"
                    else Q(ORIGINALS, draft__language_count__lt=2)
                )
            case "finding":
                return Q(draft__findings__icontains=f'"code": "{value}"')
            case "defect":
                return Q(pk__in=self._reports().filter(data__defects__icontains=f'"{value}"').values("item"))
            case "author":
                return Q(author__username=value)
            case "source":
                return Q(source__public_id=value)
            case "batch":
                return Q(batch__pk=min(int(value), 2**31))
            case "reviewer" | "unpriced":
                # Who did which work is known only to whoever did it, and to those who oversee it.
                done = Q(pk__in=WORK_FILTERS[name](value))
                if value == self.member.user.username or self.member.is_admin:
                    return done
                return done & self._overseen() if name == "reviewer" else Q(pk__in=[])
            case "held_up_by":
                return (
                    Q(pk__in=CAUSE_FILTERS[value].items(self.member.project).values("pk")) & self._overseen()
                )
            case "phase":
                return access.in_phase(self.member, value)
            case "prioritised":
                return Q(priority=True) & self.member.managed()
            case "counted":
                return Q(state__in=ON_THEIR_WAY)
            case "reviewed":
                return Q(imported_as_approved=False)
            case "since":
                return Q(state_since__gte=day_start(value))
            case "before":
                return Q(state_since__lt=day_start(value))
            case "untagged":
                return Q(IsNull(tag_value(value), True))
        return Q(**{name: value})

    def _overseen(self) -> Q:
        return Q() if self.member.browses_all else Q(locale__in=self.member.open_locale_ids)

    def _reports(self) -> QuerySet[Event]:
        """The events that name defects. Only admins and analysts see those of an item in review."""
        verbs = [*OBJECTING, Verb.WITHDRAWN, Verb.ERRATUM_REPORTED]
        reports = Event.objects.filter(project=self.member.project, verb__in=verbs, item__isnull=False)
        return reports if self.member.browses_all else reports.exclude(item__state=State.IN_REVIEW)


def _matching(text: str) -> Q:
    found = Q(*(Q(draft__search__contains=word) for word in search_words(text)))
    return found | Q(public_id=text) if re.fullmatch(ID_PATTERN, text) else found


def day_start(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def tagged(items: QuerySet[Item], axis: str, code: str) -> QuerySet[Item]:
    return items.alias(**{f"tag_{axis}": tag_value(axis)}).filter(**{f"tag_{axis}": code})


def tag_in(column: str, axis: str) -> Func:
    """Without the cast, SQLite reads a code such as "1990" as JSON."""
    return Cast(KeyTextTransform(axis, column), TextField())


def tag_value(axis: str) -> Func:
    """An item's code on one axis, as text."""
    tag = tag_in("tags", axis)
    if axis != "difficulty":
        return tag
    return Coalesce(NullIf("confirmed_difficulty", Value("")), tag, output_field=TextField())
