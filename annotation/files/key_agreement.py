"""Whether paired rows are the same items, as far as their keys show. A wrong pair may agree by chance."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from annotation.checks import Finding
from annotation.checks.translation import gettext as _
from annotation.files.errors import Refusal, place
from annotation.files.rows import Row

FEWEST_KEYS = 3
AGREEING_KEYS = 0.8
STRETCH = 20


def out_of_step(differs: Sequence[bool]) -> set[int]:
    """The places within a stretch where most keys differ, as when one subject is in another order."""
    totals = [0, *accumulate(map(int, differs))]
    stretches = (range(at, at + STRETCH) for at in range(len(differs) - STRETCH + 1))
    return {at for each in stretches if 2 * (totals[each.stop] - totals[each.start]) > STRETCH for at in each}


def doubted(differs: Sequence[bool]) -> set[int]:
    """Those that are out of step, or all if more keys differ than slips explain."""
    too_many = sum(differs) > FEWEST_KEYS + (1 - AGREEING_KEYS) * len(differs)
    return set(range(len(differs))) if too_many else out_of_step(differs)


def doubt_neighbours(rows: Sequence[Row]) -> None:
    """Tables that were pasted side by side are paired by nothing but their order."""
    families = [row for row in rows if row.translations]
    differs = [any(found.message_id == "columns-differ" for found in row.findings) for row in families]
    text = _(
        "The languages disagree on the answer in many rows around this one, so here they may agree by "
        "chance. Check that they are the same item."
    )
    for at in doubted(differs):
        if not differs[at]:
            families[at].findings.append(Finding("answer-mismatch", "answer", "verbatim", {"text": text}))


def require_related(named: Iterable[tuple[Row, int | None]]) -> None:
    """Takes each row with the key of the item that it names.

    Two files that were each numbered from the top have the same ids, whatever their order.
    """
    sheets: dict[str, list[tuple[int, bool]]] = defaultdict(list)
    for row, key in named:
        if None not in (key, row.record.answer_index):
            sheets[place(row.file, row.sheet)].append((row.number, row.record.answer_index != key))
    for sheet, compared in sheets.items():
        places = sorted(doubted([differs for _number, differs in compared]))
        if wrong := [compared[at][0] for at in places if compared[at][1]]:
            cause = _(
                "In %(differing)d rows from %(first)d to %(last)d the answer is not that of the item with "
                "the same id, so these ids do not name the same items. Give each row the id of the item "
                "that it translates."
            )
            raise Refusal(sheet, cause % {"differing": len(wrong), "first": wrong[0], "last": wrong[-1]})
