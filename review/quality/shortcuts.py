"""How far a project's approved items can be answered with no knowledge of their subject."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import QuerySet

from annotation import access
from annotation.models import Item, Phase, Role, State, User
from annotation.projects import require_key
from annotation.records import LETTERS, Record, Wording
from review import statistics
from review.statistics.guesses import Language

# Public ids are random, so the first of them are a random sample, and the same one at every visit.
MOST = 3000
GUESSES = {"longest": statistics.longest_is_right, "overlap": statistics.overlap_is_right}
KEYS = {f"key-{letter}": position for position, letter in enumerate(LETTERS)}


def approved(mine: access.Standing) -> QuerySet[Item]:
    require_key(mine.require(Role.ADMIN, Role.ANALYST).project)
    return access.items(mine).filter(phase=Phase.MAIN, state=State.APPROVED)


def measure(
    mine: access.Standing, group: str, language: Language
) -> tuple[statistics.Shortcuts, list[tuple[str, str, statistics.Shortcuts]]]:
    """For all items, and (code, label, counts) for each country or author."""
    overall = statistics.Shortcuts(language=language)
    groups: dict[int, statistics.Shortcuts] = defaultdict(lambda: statistics.Shortcuts(language=language))
    for _pk, member, record in _records(mine, group):
        overall.add(record)
        groups[member].add(record)
    names = _names(mine, group)
    return overall, sorted(((*names[pk], counts) for pk, counts in groups.items()), key=lambda row: row[1])


def behind(
    mine: access.Standing, name: str, language: Language, group: str = "locale", code: str = ""
) -> list[tuple[int, bool]]:
    """The items on which this shortcut finds the key, in the shape of `Figures.behind`."""
    names = _names(mine, group)
    return [
        (pk, False)
        for pk, member, record in _records(mine, group)
        if code in ("", names[member][0]) and _finds_key(name, record, language)
    ]


def _finds_key(name: str, record: Record, language: Language) -> bool:
    if name in GUESSES:
        return bool(GUESSES[name](record, language))
    position = statistics.key_position(record, language)
    return position is not None and position[0] == KEYS[name]


def _records(mine: access.Standing, group: str) -> Iterator[tuple[int, int, Record]]:
    chosen = approved(mine).order_by("public_id").values("pk")[:MOST]
    rows = Item.objects.filter(pk__in=chosen).order_by("pk")
    for pk, member, language, text, key in rows.values_list(
        "pk", group, "locale__language", "draft__text", "draft__answer_index"
    ):
        native, english = Wording.from_dict(text, ""), Wording.from_dict(text, "_en")
        yield pk, member, Record(language=language, native=native, english=english, answer_index=key)


def _names(mine: access.Standing, group: str) -> dict[int, tuple[str, str]]:
    if group == "locale":
        return {locale.pk: (locale.code, str(locale)) for locale in mine.project.locales.all()}
    people = User.objects.filter(pk__in=mine.project.memberships.values("user"))
    return {user.pk: (user.username, str(user)) for user in people}
