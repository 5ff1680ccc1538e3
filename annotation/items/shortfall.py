"""What a country is short of, so that its annotators know what to write next."""

from dataclasses import dataclass

from django.db.models import Count, QuerySet

from annotation.core.answer_formats import FORMATS, Format
from annotation.items.filters import ON_THEIR_WAY, tag_value
from annotation.models import Item, Locale, Phase, Project, Term
from annotation.projects.terms import Vocabulary


@dataclass(frozen=True)
class Need:
    term: Term
    has_image: bool
    have: int
    target: int


@dataclass(frozen=True)
class FormatNeed:
    format: Format
    have: int
    target: int


def shortfall(locale: Locale, vocabulary: Vocabulary, axis: str) -> list[Need]:
    """Each term's even share of the locale's targets, where it is not met yet: furthest behind first."""
    types = vocabulary.offered(axis, locale.pk)
    items = _counted(locale).annotate(code=tag_value(axis))
    counts = {
        (code, image): n for code, image, n in items.values_list("code", "has_image").annotate(Count("pk"))
    }
    needs = [
        Need(term, has_image, counts.get((term.code, has_image), 0), target // len(types))
        for has_image, target in ((False, locale.text_target), (True, locale.image_target))
        for term in types
    ]
    return sorted(
        (need for need in needs if need.have < need.target), key=lambda need: need.have / need.target
    )


def format_shortfall(project: Project, locale: Locale) -> list[FormatNeed]:
    """The same for the formats' shares of the locale's target."""
    if not (targets := project.targets_by_format(locale)):
        return []
    counts = dict(_counted(locale).values_list("format").annotate(Count("pk")))
    needs = [FormatNeed(FORMATS[code], counts.get(code, 0), target) for code, target in targets.items()]
    return sorted(
        (need for need in needs if need.have < need.target), key=lambda need: need.have / need.target
    )


def _counted(locale: Locale) -> QuerySet[Item]:
    return locale.items.filter(original=None, phase=Phase.MAIN, state__in=ON_THEIR_WAY)
