"""Each country's spread over the terms of a tag, and where it is thin."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from urllib.parse import urlencode

from django.core.exceptions import ValidationError
from django.db.models import Case, Count, Expression, F, Value, When
from django.utils.translation import gettext as _

from annotation import access
from annotation.core.answer_formats import FORMATS, TRUE, TRUE_FALSE
from annotation.items.filters import ON_THEIR_WAY, tag_value
from annotation.models import Locale, Project
from annotation.projects.terms import Vocabulary
from review.progress.counts import counted, locales_of

MODALITY, FORMAT, TRUTH = "modality", "answer_format", "true_or_false"
HEAT_LEVELS = 4
MOST_SHOWN = 60
# Where fewer questions than this are expected, an empty cell is chance and no imbalance.
LEAST_EXPECTED = 2
# By code, a label and a weight.
Terms = dict[str | None, tuple[str, int]]


@dataclass(frozen=True)
class Cell:
    """`code` is None for questions without the tag. `query` opens the cell's items."""

    code: str | None
    label: str
    count: int
    expected: float
    heat: int
    query: str
    # Only a format has a target of its own.
    target: int | None
    # Only where the share is the point: of true and of false statements.
    percent: int | None

    @property
    def thin(self) -> bool:
        return self.expected >= LEAST_EXPECTED and self.count < self.expected / 2


@dataclass(frozen=True)
class Spread:
    locale: Locale
    cells: list[Cell]

    @property
    def shown(self) -> list[Cell]:
        """Of very many, the fullest."""
        return sorted(self.cells, key=lambda cell: -cell.count)[:MOST_SHOWN] if self.left_out else self.cells

    @property
    def left_out(self) -> int:
        return max(len(self.cells) - MOST_SHOWN, 0)


@dataclass(frozen=True)
class Balance:
    by: str
    label: str
    locales: list[Spread]

    @property
    def columns(self) -> list[str]:
        """Empty where countries have terms of their own, as with dances, or very many."""
        layouts = {tuple(cell.label for cell in spread.cells) for spread in self.locales}
        return list(layouts.pop()) if len(layouts) == 1 and not self.locales[0].left_out else []


def dimensions(member: access.Member, only: Locale | None = None) -> dict[str, str]:
    known = {axis.code: axis.worded() for axis in member.vocabulary.live_axes()}
    known[MODALITY] = _("Text or image")
    formats = member.project.allowed_formats
    known |= {FORMAT: _("Format")} if len(formats) > 1 else {}
    # It counts keys, so a lead who must stay blind would be shown noughts.
    readable = member.browses_all or all(at.pk in member.open_locale_ids for at in locales_of(member, only))
    return known | ({TRUTH: _("True and false statements")} if TRUE_FALSE in formats and readable else {})


def balance(member: access.Member, by: str = "", only: Locale | None = None) -> Balance:
    """Over questions that are approved or on their way. By default, on the project's first tag."""
    known = dimensions(member, only)
    by = by or next(iter(known))
    if by not in known:
        raise ValidationError({"by": _("Choose one of: %(known)s.") % {"known": ", ".join(known)}})
    locales = locales_of(member, only)
    items = counted(member, locales).filter(state__in=ON_THEIR_WAY)
    if by == TRUTH:
        # A count of keys must not tell those that a spot check hides from this reader.
        items = items.filter(format=TRUE_FALSE.code, pk__in=access.items(member).values("pk"))
    coded = items.annotate(code=_code(by))
    counts: dict[int, Counter[str | None]] = defaultdict(Counter)
    for locale_id, code, count in coded.values_list("locale", "code").annotate(Count("pk")):
        counts[locale_id][code] = count
    untagged = any(None in held for held in counts.values())
    spreads = []
    for at in locales:
        if by == FORMAT:
            terms, targets = _formats(member.project, counts[at.pk]), member.project.targets_by_format(at)
        else:
            terms, targets = _terms(at, by, member.vocabulary, counts[at.pk], untagged), {}
        spreads.append(_spread(at, by, terms, counts[at.pk], targets))
    return Balance(by, known[by], spreads)


def _code(by: str) -> Expression | F:
    if by == MODALITY:
        return Case(When(has_image=True, then=Value("image")), default=Value("text"))
    if by == TRUTH:
        return Case(When(draft__answer_index=TRUE, then=Value("true")), default=Value("false"))
    return F("format") if by == FORMAT else tag_value(by)


def _formats(project: Project, counts: Counter[str | None]) -> Terms:
    weights = project.format_targets or dict.fromkeys(project.formats, 1)
    shown = (code for code in FORMATS if code in project.formats or counts[code])
    return {code: (_(FORMATS[code].label), weights.get(code, 0)) for code in shown}


def _terms(
    locale: Locale, by: str, vocabulary: Vocabulary, counts: Counter[str | None], untagged: bool
) -> Terms:
    """Each term's label and its weight: even among those offered, and by the targets for text and image."""
    if by == MODALITY:
        text, image = (locale.text_target, locale.image_target) if locale.target else (1, 1)
        return {"text": (_("Text"), text), "image": (_("Image"), image)}
    if by == TRUTH:
        return {"true": (_("True"), 1), "false": (_("False"), 1)}
    terms: Terms = {term.code: (term.worded(), 1) for term in vocabulary.offered(by, locale.pk)}
    terms |= {
        code: (vocabulary.label(by, code), 0) for code in sorted(filter(None, counts)) if code not in terms
    }
    return {**terms, None: (_("Not tagged"), 0)} if untagged else terms


def _spread(
    locale: Locale, by: str, terms: Terms, counts: Counter[str | None], targets: dict[str, int]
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
            urlencode(within | _filter(by, code)),
            targets.get(code or ""),
            round(100 * counts[code] / tagged) if by == TRUTH and tagged else None,
        )
        for code, (label, weight) in terms.items()
    ]
    return Spread(locale, cells)


def _filter(by: str, code: str | None) -> dict[str, str]:
    """No list is narrowed by its items' keys."""
    if by == TRUTH:
        return {FORMAT: TRUE_FALSE.code}
    return {"untagged": by} if code is None else {by: code}
