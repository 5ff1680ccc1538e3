"""Each country's spread over the terms of a tag, and where it is thin."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from urllib.parse import urlencode

from django.core.exceptions import ValidationError
from django.db.models import Count, F
from django.utils.translation import gettext as _

from annotation import access
from annotation.items.filters import ON_THEIR_WAY, tag_value
from annotation.models import Locale
from annotation.projects.terms import Vocabulary
from review.progress.counts import counted, locales_of

MODALITY = "modality"
HEAT_LEVELS = 4
# Where fewer questions than this are expected, an empty cell is chance and no imbalance.
LEAST_EXPECTED = 2


@dataclass(frozen=True)
class Cell:
    """`code` is None for questions without the tag. `query` opens the cell's items."""

    code: str | None
    label: str
    count: int
    expected: float
    heat: int
    query: str

    @property
    def thin(self) -> bool:
        return self.expected >= LEAST_EXPECTED and self.count < self.expected / 2


@dataclass(frozen=True)
class Spread:
    locale: Locale
    cells: list[Cell]


@dataclass(frozen=True)
class Balance:
    by: str
    label: str
    locales: list[Spread]

    @property
    def columns(self) -> list[str]:
        """Empty where countries have terms of their own, as with dances."""
        layouts = {tuple(cell.label for cell in spread.cells) for spread in self.locales}
        return list(layouts.pop()) if len(layouts) == 1 else []


def dimensions(vocabulary: Vocabulary) -> dict[str, str]:
    return {**{axis.code: axis.label for axis in vocabulary.live_axes()}, MODALITY: _("Text or image")}


def balance(
    member: access.Member, vocabulary: Vocabulary, by: str = "", only: Locale | None = None
) -> Balance:
    """Over questions that are approved or on their way. By default, on the project's first tag."""
    known = dimensions(vocabulary)
    by = by or next(iter(known))
    if by not in known:
        raise ValidationError({"by": _("Choose one of: %(known)s.") % {"known": ", ".join(known)}})
    locales = locales_of(member, only)
    items = counted(member, locales).filter(state__in=ON_THEIR_WAY)
    coded = items.annotate(code=F("has_image") if by == MODALITY else tag_value(by))
    counts: dict[int, Counter[str | None]] = defaultdict(Counter)
    for locale_id, code, count in coded.values_list("locale", "code").annotate(Count("pk")):
        counts[locale_id][("image" if code else "text") if by == MODALITY else code] = count
    untagged = any(None in held for held in counts.values())
    spreads = [
        _spread(at, by, _terms(at, by, vocabulary, counts[at.pk], untagged), counts[at.pk]) for at in locales
    ]
    return Balance(by, known[by], spreads)


def _terms(
    locale: Locale, by: str, vocabulary: Vocabulary, counts: Counter[str | None], untagged: bool
) -> dict[str | None, tuple[str, int]]:
    """Each term's label and its weight: even among those offered, and by the targets for text and image."""
    if by == MODALITY:
        text, image = (locale.text_target, locale.image_target) if locale.target else (1, 1)
        return {"text": (_("Text"), text), "image": (_("Image"), image)}
    terms: dict[str | None, tuple[str, int]] = {
        term.code: (term.label, 1) for term in vocabulary.offered(by, locale.pk)
    }
    terms |= {
        code: (vocabulary.label(by, code), 0) for code in sorted(filter(None, counts)) if code not in terms
    }
    return {**terms, None: (_("Not tagged"), 0)} if untagged else terms


def _spread(
    locale: Locale, by: str, terms: dict[str | None, tuple[str, int]], counts: Counter[str | None]
) -> Spread:
    tagged = counts.total() - counts[None]
    weights = sum(weight for _label, weight in terms.values()) or 1
    most = max(counts.values(), default=1)
    within = {"locale": locale.code, "phase": "main", "counted": "yes", "translation": "no"}
    cells = [
        Cell(
            code,
            label,
            counts[code],
            tagged * weight / weights,
            math.ceil(HEAT_LEVELS * counts[code] / most),
            urlencode(within | ({"untagged": by} if code is None else {by: code})),
        )
        for code, (label, weight) in terms.items()
    ]
    return Spread(locale, cells)
