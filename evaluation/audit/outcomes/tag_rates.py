"""How many questions of each tag are defective. Only a random check can narrow what is not known."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from annotation.families.knowing import family_of
from annotation.models.chunks import in_chunks
from annotation.projects.terms import Vocabulary
from evaluation.audit.models import Audit
from evaluation.audit.outcomes.findings import Finding, Status, findings
from evaluation.audit.outcomes.remainder import last_finished
from review import statistics
from review.quality.results import checked_items

ALL = ("", "")


class TagRate(NamedTuple):
    """`low` and `high` are shares of all the term's questions. With no `sampled`, they are certain."""

    # Both are empty for the whole release, and `term` alone for questions without this tag.
    tag: str
    term: str
    questions: int
    reviewed: int
    defective: int
    # How many of the reviewed were drawn by the last finished spot check.
    sampled: int
    low: float
    high: float


def tag_rates(audit: Audit) -> list[TagRate]:
    """The whole release first, and then each tag's terms, those with the most known defects first."""
    found, (result, population) = findings(audit), last_finished(audit)
    checked = dict(checked_items(result.sample)) if result else {}
    axes = list(Vocabulary(audit.release.project_id).axes)
    # Questions that are alike in all that is counted.
    alike = Counter(
        (
            tuple(tags.get(axis, "") for axis in axes),
            found.get(item, Finding()).status,
            revision in population,
            checked.get(item),
        )
        for item, revision, tags in _questions(audit)
    )
    groups: dict[tuple[str, str], Counter[Any]] = defaultdict(Counter)
    for (terms, *facts), count in alike.items():
        for group in (ALL, *zip(axes, terms, strict=True)):
            groups[group][tuple(facts)] += count
    terms_of = Counter(tag for tag, _term in groups)
    rates = [
        _rate(*group, counts) for group, counts in groups.items() if group == ALL or terms_of[group[0]] > 1
    ]
    return sorted(rates, key=lambda rate: (rate.tag, -rate.defective / rate.questions, rate.term))


def _questions(audit: Audit) -> Iterator[tuple[int, int, dict[str, str]]]:
    """The item, revision and tags that stand for each family: the original's, or else one translation's."""
    standing: dict[int, tuple[int, int, dict[str, str]]] = {}
    columns = (family_of("item"), "item", "revision", "revision__tags", "item__confirmed_difficulty")
    for family, item, revision, tags, difficulty in in_chunks(audit.release.held().values_list(*columns)):
        if item == family or family not in standing:
            standing[family] = item, revision, tags | ({"difficulty": difficulty} if difficulty else {})
    return iter(standing.values())


def _rate(tag: str, term: str, counts: Counter[tuple[str, bool, bool | None]]) -> TagRate:
    """`counts` are by status, whether the spot check could draw it, and whether that found it sound."""
    statuses, outside, drawable = Counter[str](), Counter[str](), Counter[bool | None]()
    for (status, in_population, sound), count in counts.items():
        statuses[status] += count
        if in_population:
            drawable[sound] += count
        else:
            outside[status] += count
    rest = statistics.Stratum(drawable.total(), drawable[True] + drawable[False], drawable[False])
    unknown = outside[Status.UNREVIEWED] + outside[Status.DISPUTED]
    limits = statistics.defect_range(outside[Status.DEFECTIVE], unknown, rest)
    questions, defective, sound_count = statuses.total(), statuses[Status.DEFECTIVE], statuses[Status.SOUND]
    # Reviews since the draw can only narrow the range.
    low, high = (min(max(limit, defective), questions - sound_count) / questions for limit in limits)
    return TagRate(tag, term, questions, defective + sound_count, defective, rest.sampled, low, high)
