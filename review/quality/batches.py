"""The approved items that a sample is drawn from, and the facets that limit or divide them."""

import secrets
from collections import defaultdict
from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db.models import (
    Case,
    CharField,
    Expression,
    Q,
    QuerySet,
    Subquery,
    TextField,
    Value,
    When,
)
from django.db.models.functions import Cast, Coalesce
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from annotation.families.knowing import family_of
from annotation.items.filters import tag_value
from annotation.items.lineage import in_outer_lineage, lineages
from annotation.models import Item, Phase, Project, State, User
from annotation.projects.terms import Vocabulary
from review.models import Sample
from review.quality.results import AUDIT
from review.stages.base import verdict_claims

FACETS = {
    "locale": gettext_lazy("Country"),
    "question_type": gettext_lazy("Type"),
    "category": gettext_lazy("Category"),
    "modality": gettext_lazy("Text or image"),
    "author": gettext_lazy("Author"),
    "validator": gettext_lazy("Validator"),
}


class Facets:
    """Samples store ids, so that people can be anonymised. Callers name them by code or username."""

    def __init__(self, project: Project) -> None:
        people = User.objects.filter(pk__in=project.memberships.values("user")).order_by("username")
        named = {str(user.pk): (user.username, str(user)) for user in people}
        axis = project.item_kind.main_axis
        types = Vocabulary(project.pk).terms(axis)
        # Facet -> stored value -> (code, label).
        self.values: dict[str, dict[str, tuple[str, str]]] = {
            "locale": {str(locale.pk): (locale.code, str(locale)) for locale in project.locales.all()},
            axis: {term.code: (term.code, term.label) for term in types},
            "modality": {"text": ("text", _("Text")), "image": ("image", _("Image"))},
            "author": named,
            "validator": named,
        }

    @property
    def labels(self) -> dict[str, StrOrPromise]:
        """The facets that this project has."""
        return {facet: FACETS[facet] for facet in self.values}

    def stored(self, facet: str, code: str) -> str:
        for value, (known, _label) in self.values.get(facet, {}).items():
            if known == code:
                return value
        raise ValidationError({facet: _("This is not part of the project.")})

    def code(self, facet: str, value: str) -> str:
        return self.values.get(facet, {}).get(value, (value, ""))[0]

    def label(self, facet: str, value: str) -> str:
        return self.values.get(facet, {}).get(value, ("", value or _("None")))[1]

    def describe(self, sample: Sample) -> list[str]:
        """What its batch is limited to."""
        limits = [
            _("Left by the audit of %s") % value
            if facet == AUDIT
            else f"{FACETS[facet]}: {self.label(facet, value)}"
            for facet, value in sample.limits.items()
        ]
        return [*limits, _("Only what an analyst may check")] if sample.left_out else limits


def batch(project: Project, limits: Mapping[str, str]) -> QuerySet[Item]:
    items = Item.objects.filter(project=project, phase=Phase.MAIN, state=State.APPROVED)
    for facet, value in limits.items():
        items = _limited(items, facet, value)
    return items


def population(
    items: QuerySet[Item], stratify_by: str, barred: Q | Value, *, by_family: bool = True
) -> tuple[dict[str, list[int]], int]:
    """The items' revisions by stratum, and how many items are left out as `barred`.

    A family has one, of a language that is picked at random. Its languages share their faults, so two of
    them would be neither two findings nor two blind answers.
    """
    families, left_out = defaultdict(list), 0
    columns = ("is_barred", family_of() if by_family else "pk", "revision", _value(stratify_by))
    for is_barred, family, *row in items.annotate(is_barred=barred).values_list(*columns):
        if is_barred:
            left_out += 1
        else:
            families[family].append(row)
    strata = defaultdict(list)
    for revision_id, stratum in sorted(map(secrets.choice, families.values())):
        strata[stratum].append(revision_id)
    return dict(strata), left_out


def _limited(items: QuerySet[Item], facet: str, value: str) -> QuerySet[Item]:
    if facet == "validator":
        reviewed = verdict_claims("validation").filter(user=int(value))
        return items.filter(revision__in=lineages(reviewed.values("revision")))
    return items.alias(**{f"by_{facet}": _value(facet)}).filter(**{f"by_{facet}": value})


def _value(facet: str) -> Expression:
    match facet:
        case "locale" | "author":
            return Cast(facet, CharField())
        case "modality":
            return Case(When(has_image=True, then=Value("image")), default=Value("text"))
        case "question_type" | "category":
            return Coalesce(tag_value(facet), Value(""), output_field=TextField())
        case "validator":
            # Strata must not overlap, so an item with several validators goes under its last.
            claims = verdict_claims("validation").filter(in_outer_lineage()).order_by("-pk")
            return Coalesce(Cast(Subquery(claims.values("user")[:1]), CharField()), Value(""))
    return Value("")
