"""Earlier approved translations of the same or a similar line.

A translator may yet have to answer those items blind. So a line is offered alone, with no item and no
explanation, and nothing here depends on a key.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from django.db import connection
from rapidfuzz.distance import Indel

from annotation.checks.signatures import is_phrase, line_keys
from annotation.checks.text import fold, skeleton
from annotation.core.records import Record, Wording
from annotation.families.queries import IN_STEP
from annotation.items.duplicates import local_keys
from annotation.items.records import WORDING_FIELDS
from annotation.models import Item, LineKey, Phase, Rendition, State
from annotation.models.bulk_insert import insert_tuples

# Common lines crowd into a few keys. These caps keep a look-up's cost fixed.
PER_KEY = 5
PER_LINE = 5
OFFERED = 3
LEAST_LIKENESS = 0.7


class Earlier(NamedTuple):
    """`line`, in `language`, was translated as `text`. A likeness of 1 is the same line."""

    text: str
    language: str
    line: str
    likeness: float


def index_lines(translated: Iterable[tuple[int, int, Record]]) -> None:
    """Takes each translation's id, its locale's id and its original."""
    rows, ids = [], []
    for pk, locale_id, original in translated:
        keys = [key for own in line_keys([*map(_form, _all_lines(original))]) for key in own]
        rows += [(key, pk) for key in local_keys(locale_id, keys)]
        ids.append(pk)
    LineKey.objects.filter(item__in=ids).delete()
    insert_tuples(LineKey, LineKey._meta.concrete_fields, sorted(rows))


def earlier_translations(translation: Item, original: Record) -> dict[str, list[Earlier]]:
    """By the translation's field, the closest and most used first."""
    asked = [
        (field, side.language, line)
        for side in original.sides()
        for field, line in _lines(original, side.wording).items()
    ]
    candidates = _candidates(translation, [line for _field, _language, line in asked])
    known = [(pair, _form(pair.line)) for pair in _approved_pairs(original, candidates)]
    found: dict[str, list[Earlier]] = defaultdict(list)
    for field, language, line in asked:
        form = _form(line)
        for pair, other in (each for each in known if each[0].language == language):
            if likeness := Indel.normalized_similarity(form, other, score_cutoff=_least(form)):
                found[field].append(pair._replace(likeness=likeness))
    return {field: _best(pairs) for field, pairs in found.items()}


def _form(line: str) -> str:
    return skeleton(fold(line))


def _least(form: str) -> float:
    return LEAST_LIKENESS if is_phrase(form) else 1


def _lines(record: Record, wording: Wording) -> dict[str, str]:
    """By field. A number or a formula is left out, since there is nothing in it to translate."""
    lines = {text.name: getattr(wording, text.attribute) for text in record.kind.required_texts}
    lines |= {f"options.{at}": option for at, option in enumerate(wording.options) if record.format.shuffles}
    return {field: line for field, line in lines.items() if any(map(str.isalpha, line))}


def _all_lines(original: Record) -> list[str]:
    return [line for side in original.sides() for line in _lines(original, side.wording).values()]


def _candidates(translation: Item, lines: list[str]) -> set[int]:
    keys = [local_keys(translation.locale_id, own) for own in line_keys([*map(_form, lines)])]
    hits = _hits({key for own in keys for key in own}, translation.pk)
    # The first key is the line's own, so equal lines win a tie.
    counts = (Counter(pk for key in own for pk in hits[key]) for own in keys)
    return {pk for count in counts for pk, _times in count.most_common(PER_LINE)}


def _hits(keys: set[int], own_id: int) -> dict[int, list[int]]:
    hits: dict[int, list[int]] = defaultdict(list)
    if not keys:
        return hits
    # The ORM cannot put a limit on each part of a union in SQLite.
    part = f"""
        SELECT line."key", line.item_id FROM {LineKey._meta.db_table} line
        WHERE line."key" = %s AND line.item_id <> {own_id:d}
        AND (SELECT state FROM {Item._meta.db_table} WHERE id = line.item_id) = '{State.APPROVED}'
        ORDER BY line.item_id DESC LIMIT {PER_KEY}
    """
    with connection.cursor() as cursor:
        union = " UNION ALL ".join(f"SELECT * FROM ({part}) AS k{n}" for n in range(len(keys)))
        cursor.execute(union, list(keys))
        for key, pk in cursor.fetchall():
            hits[key].append(pk)
    return hits


def _approved_pairs(like: Record, ids: set[int]) -> Iterator[Earlier]:
    sound = Item.objects.filter(IN_STEP, pk__in=ids, phase=Phase.MAIN, original__phase=Phase.MAIN)
    revisions = list(sound.values_list("revision", "translates"))
    texts = Rendition.objects.filter(revision__in=[pk for pair in revisions for pk in pair])
    lines = defaultdict(list)
    for row in texts.values("revision", "language", *WORDING_FIELDS):
        revision, language = row.pop("revision"), row.pop("language")
        lines[revision].append((language, _lines(like, Wording(**row))))
    for own, translated in revisions:
        for (_own, ours), (language, theirs) in product(lines[own], lines[translated]):
            yield from (Earlier(ours[field], language, theirs[field], 0) for field in ours if field in theirs)


def _best(pairs: list[Earlier]) -> list[Earlier]:
    uses = Counter(pair.text for pair in pairs)
    best: dict[str, Earlier] = {}
    for pair in sorted(pairs, key=lambda pair: (-pair.likeness, -uses[pair.text], pair.text)):
        best.setdefault(pair.text, pair)
    return list(best.values())[:OFFERED]
