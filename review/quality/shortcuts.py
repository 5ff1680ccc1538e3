"""How far a project's approved items can be answered with no knowledge of their subject."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import QuerySet

from annotation import access
from annotation.core.answer_formats import CHOICE
from annotation.core.records import LETTERS, Record, Wording
from annotation.models import Item, Phase, Role, State, User
from annotation.projects.configuration import require_key
from review import statistics
from review.statistics.heuristics import Language

# Public ids are random, so the first of them are a random sample, and the same one at every visit.
MOST = 3000
GUESSES = {"longest": statistics.longest_is_right, "overlap": statistics.overlap_is_right}
KEYS = {f"key-{letter}": position for position, letter in enumerate(LETTERS)}


def approved(member: access.Member) -> QuerySet[Item]:
    """Only options that an author wrote can give the key away by their form or place."""
    require_key(member.require(Role.ADMIN, Role.ANALYST).project)
    return access.items(member).filter(phase=Phase.MAIN, state=State.APPROVED, format=CHOICE.code)


def measure(
    member: access.Member, group: str, language: Language
) -> tuple[statistics.Shortcuts, list[tuple[str, str, statistics.Shortcuts]]]:
    """For all items, and (code, label, counts) for each country or author."""
    overall = statistics.Shortcuts(language=language)
    groups: dict[int, statistics.Shortcuts] = defaultdict(lambda: statistics.Shortcuts(language=language))
    for _pk, group_id, record in _records(member, group):
        overall.add(record, groups[group_id])
    names = _names(member, group)
    return overall, sorted(((*names[pk], counts) for pk, counts in groups.items()), key=lambda row: row[1])


def items_behind(
    member: access.Member, name: str, language: Language, group: str = "locale", code: str = ""
) -> list[tuple[int, bool]]:
    """The items on which this shortcut finds the key, in the shape of `Figures.items_behind`."""
    names = _names(member, group)
    return [
        (pk, False)
        for pk, group_id, record in _records(member, group)
        if code in ("", names[group_id][0]) and _finds_key(name, record, language)
    ]


def _finds_key(name: str, record: Record, language: Language) -> bool:
    if name in GUESSES:
        return bool(GUESSES[name](record, language))
    position = statistics.key_position(record, language)
    return position is not None and position[0] == KEYS[name]


def _records(member: access.Member, group: str) -> Iterator[tuple[int, int, Record]]:
    chosen = approved(member).order_by("public_id").values("pk")[:MOST]
    rows = Item.objects.filter(pk__in=chosen).order_by("pk")
    for pk, group_id, language, text, key in rows.values_list(
        "pk", group, "locale__language", "draft__text", "draft__answer_index"
    ):
        native, english = Wording.from_dict(text, ""), Wording.from_dict(text, "_en")
        yield pk, group_id, Record(language=language, native=native, english=english, answer_index=key)


def _names(member: access.Member, group: str) -> dict[int, tuple[str, str]]:
    if group == "locale":
        return {locale.pk: (locale.code, str(locale)) for locale in member.project.locales.all()}
    people = User.objects.filter(pk__in=member.project.memberships.values("user"))
    return {user.pk: (user.username, str(user)) for user in people}
