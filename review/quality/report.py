"""A project's quality figures, for all of it and by country and person."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.db.models import Q

from annotation import access
from annotation.models import Locale, State, User
from review.quality import post_editing, staffing
from review.quality.figures import Figures
from review.quality.reviews import Review, reviews, rounds


class QualityReport:
    def __init__(self, member: access.Member) -> None:
        self.member, self.project = member.as_overseer(), member.project
        rows = reviews(self.project, within=None if member.browses_all else _for_lead(self.member))
        self.overall = Figures(rows, rounds(rows))

    def gaps(self) -> list[staffing.Gap]:
        overseen = set(self.member.locales())
        return [gap for gap in staffing.unstaffed(self.project) if gap.locale in overseen]

    def post_edits(self) -> post_editing.Figures:
        return post_editing.of_sent_items(self.project, self.member.locales())

    def by_locale(self) -> list[tuple[Locale, Figures]]:
        groups = self._grouped(lambda row: row.locale)
        return [(locale, groups[locale.pk]) for locale in sorted(self.member.locales(), key=str)]

    def by_validator(self) -> list[tuple[User, Figures]]:
        groups = self._grouped(lambda row: row.user)
        for user_id, figures in groups.items():
            figures.validator = user_id
        return _named(groups)

    def by_author(self) -> list[tuple[User, Figures]]:
        # An author answers for nothing in a gold copy.
        return _named(self._grouped(lambda row: None if row.is_gold else row.author))

    def narrowed(self, group: str, code: str) -> Figures:
        """One row of a table, named by a locale's code or a username."""
        if group == "locale":
            found = [figures for at, figures in self.by_locale() if at.code == code]
        else:
            people = self.by_validator() if group == "validator" else self.by_author()
            found = [figures for user, figures in people if user.username == code]
        return found[0] if found else Figures()

    def _grouped(self, key: Callable[[Review], int | None]) -> dict[Any, Figures]:
        groups: dict[int | None, Figures] = defaultdict(Figures)
        for row in self.overall.rows:
            groups[key(row)].rows.append(row)
        for unit in self.overall.rounds:
            for group in {key(row) for row in unit}:
                groups[group].rounds.append(unit)
        groups.pop(None, None)
        return groups


def _for_lead(member: access.Member) -> Q:
    """A figure moves with each review. So none counts whose item is still in review, or that would tell a
    lead who validates which of their own items was gold.
    """
    real = Q(~Q(revision__item__state=State.IN_REVIEW), revision__item__copy_of=None)
    gold = Q(revision__item__copy_of__isnull=False, revision__item__locale__in=member.open_locale_ids)
    return member.in_reach("revision__item__locale") & (real | gold)


def _named(groups: dict[int, Figures]) -> list[tuple[User, Figures]]:
    return [(user, groups[user.pk]) for user in User.objects.filter(pk__in=list(groups)).order_by("username")]
