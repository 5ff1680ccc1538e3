"""Counts by locale and state."""

from collections import Counter
from dataclasses import dataclass, field

from django.db.models import Count, QuerySet
from django.http import Http404

from annotation import access
from annotation.models import Item, Locale, Phase, State
from annotation.projects.locales import locale_with_code

# From finished to unfinished, which is how a bar fills.
BAR_STATES = (State.APPROVED, State.IN_REVIEW, State.IN_TRANSLATION, State.CHANGES_REQUESTED, State.DRAFT)
TABLE_STATES = (*BAR_STATES, State.REJECTED, State.WITHDRAWN)


def no_states() -> dict[str, int]:
    return dict.fromkeys(State.values, 0)


@dataclass
class Progress:
    locale: Locale
    states: dict[str, int] = field(default_factory=no_states)
    approved_images: int = 0
    # In any of the bar's states.
    begun_images: int = 0
    # Each by format's code.
    format_targets: dict[str, int] = field(default_factory=dict)
    approved_formats: Counter[str] = field(default_factory=Counter)
    begun_formats: Counter[str] = field(default_factory=Counter)

    @property
    def approved(self) -> int:
        return self.states[State.APPROVED]

    @property
    def approved_texts(self) -> int:
        return self.approved - self.approved_images

    @property
    def remaining(self) -> int:
        return self._short_of_target(self.approved_formats, self.approved_images)

    @property
    def unwritten(self) -> int:
        """What will still be missing if everything that was begun is approved."""
        return self._short_of_target(self.begun_formats, self.begun_images)

    @property
    def bar(self) -> list[tuple[State, int]]:
        return [(state, self.states[state]) for state in BAR_STATES]

    def _short_of_target(self, formats: Counter[str], images: int) -> int:
        """Spare text questions do not make up for missing image questions, nor one format for another."""
        texts = formats.total() - images
        short = max(self.locale.text_target - texts, 0) + max(self.locale.image_target - images, 0)
        return max(short, (Counter(self.format_targets) - formats).total())


def locale_coded(member: access.Member, code: str | None) -> Locale | None:
    if not code:
        return None
    if locale := locale_with_code(member.locales(), code):
        return locale
    raise Http404


def locales_coded(member: access.Member, codes: list[str]) -> list[Locale] | None:
    """None where no code is given."""
    reachable = list(member.locales())
    named = {locale_with_code(reachable, code) for code in codes if code}
    if None in named:
        raise Http404
    return [locale for locale in reachable if locale in named] or None


def locales_of(member: access.Member, only: Locale | None = None) -> list[Locale]:
    return [only] if only else sorted(member.locales(), key=str)


def counted(member: access.Member, locales: list[Locale]) -> QuerySet[Item]:
    """A translation is no new item, so it counts towards no target."""
    return Item.objects.filter(project=member.project, phase=Phase.MAIN, locale__in=locales, original=None)


def progress(member: access.Member, locales: list[Locale] | None = None) -> list[Progress]:
    """By default, for the locales that this person works on."""
    locales = locales_of(member) if locales is None else locales
    rows = {at.pk: Progress(at, format_targets=member.project.targets_by_format(at)) for at in locales}
    counts = (
        counted(member, locales).values_list("locale", "state", "has_image", "format").annotate(Count("pk"))
    )
    for locale_id, state, has_image, format, count in counts:
        row = rows[locale_id]
        row.states[state] += count
        if state in BAR_STATES:
            row.begun_images += count * has_image
            row.begun_formats[format] += count
        if state == State.APPROVED:
            row.approved_images += count * has_image
            row.approved_formats[format] += count
    return list(rows.values())
