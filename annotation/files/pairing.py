"""Sheets named for languages, such as "English" and "Deutsch", that hold the same questions."""

from collections.abc import Sequence
from itertools import pairwise

from annotation.checks import Finding, phrase
from annotation.checks.translation import gettext as _
from annotation.core.language_tags import base_language
from annotation.core.records import Record
from annotation.files.errors import row_phrase
from annotation.files.key_agreement import AGREEING_KEYS, FEWEST_KEYS, doubt_neighbours, doubted, out_of_step
from annotation.files.layout.names import sheet_language
from annotation.files.layout.sheet import Sheet
from annotation.files.rows import Row

Pairs = Sequence[tuple[Row, Row]]


def pair_sheets(read: dict[Sheet, list[Row]]) -> None:
    """Moves the rows of each file's language sheets into one of them. Either way, notes say what was done."""
    by_file: dict[str, list[Sheet]] = {}
    for sheet, rows in read.items():
        doubt_neighbours(rows)
        if rows and not sheet.exact and sheet_language(sheet.table.sheet):
            by_file.setdefault(sheet.table.file, []).append(sheet)
    for sheets in by_file.values():
        english = [sheet for sheet in sheets if not any(row.record.native for row in read[sheet])]
        others = [sheet for sheet in sheets if not any(row.record.english for row in read[sheet])]
        # The fullest sheet holds the originals.
        others = sorted(
            [sheet for sheet in others if _is_chosen(sheet)] or others, key=lambda at: -len(read[at])
        )
        note = _pair(english, others, read) if english and others else ""
        # An English sheet that pairs with none may still have translations, each of some of its items.
        left = [sheet for sheet in (*english[:1], *others) if read[sheet]]
        if len(others) > 1 and len({*map(_language, others)}) == len(others):
            for sheet in left[1:]:
                sheet.notes.append(f"{sheet.table.place()}: {_attach(sheet, left[0], read)}")
        if note and read[others[0]]:
            english[0].notes.append(f"{english[0].table.place()}: {note}")


def _language(sheet: Sheet) -> str:
    return sheet_language(sheet.table.sheet)


def _is_chosen(sheet: Sheet) -> bool:
    return _language(sheet) == base_language(sheet.options.language)


def _pair(english: list[Sheet], others: list[Sheet], read: dict[Sheet, list[Row]]) -> str:
    names = {"sheets": ", ".join(f"“{sheet.table.sheet}”" for sheet in [*english[1:], others[0]])}
    other, twins = others[0], read[english[0]]
    if len(english) > 1 or len({*map(_language, others)}) < len(others):
        cause = _("Two sheets are named for the same language. Skip one of them.")
    elif len(twins) != len(read[other]):
        cause = _("One has %(one)d items and the other %(other)d.")
        cause %= {"one": len(twins), "other": len(read[other])}
    elif pairs := _matched(read[other], twins):
        for row, twin in pairs:
            _join(row, twin)
            if row.record.language in ("", other.options.language) and not _is_chosen(other):
                row.record.language = _language(other)
        read[english[0]] = []
        return _("Paired with %(sheets)s: each item has both languages, and is listed there.") % names
    else:
        cause = _("Their ids and answers do not show that the items are the same. Give both the same ids.")
        if other.layout.kind.has_key and not any(row.record.has_options for row in twins):
            cause = _("Nothing shows that the items are the same. Give both the same ids, such as q1 and q2.")
        elif not other.layout.kind.has_key:
            cause = _("Nothing shows that the prompts are the same. Name the same picture on both rows.")
    return _("Not paired with %(sheets)s, so the items stay apart.") % names + f" {cause}"


def _attach(sheet: Sheet, first: Sheet, read: dict[Sheet, list[Row]]) -> str:
    """A further sheet may translate only some items, if it names them by id."""
    names, twins = {"sheets": f"“{first.table.sheet}”"}, read[sheet]
    named = {twin.record.id for twin in twins if twin.record.id}
    rows = [row for row in read[first] if row.record.id in named or not named]
    pairs = _matched(rows, twins) if len(rows) == len(twins) else []
    differs = [_keys_differ(*pair) for pair in pairs]
    # Sheets of two countries may well count alike, and be unrelated.
    if not pairs or doubted(differs) or any(_countries_differ(*pair) for pair in pairs):
        cause = _("Their ids and answers do not show that the items are the same. Give both the same ids.")
        return _("Not paired with %(sheets)s, so the items stay apart.") % names + f" {cause}"
    for row, twin in pairs:
        for each, home in ((row, first), (twin, sheet)):
            if each.record.language in ("", home.options.language):
                each.record.language = _language(home)
        _compare_keys(twin, row)
        if row.record.answer_index is None:
            row.record.answer_index = twin.record.answer_index
        twin.record.id, twin.record.answer_index = "", None
        row.translations.append(twin)
    read[sheet] = []
    return _("These are translations of the items in %(sheets)s, and are listed there.") % names


def _countries_differ(row: Row, twin: Row) -> bool:
    return len({row.record.country, twin.record.country} - {""}) > 1


def _matched(rows: list[Row], twins: list[Row]) -> Pairs:
    by_id = {twin.record.id: twin for twin in twins if twin.record.id}
    same_ids = len(by_id) == len(twins) and by_id.keys() == {row.record.id for row in rows}
    if rows[0].record.kind != twins[0].record.kind:
        return []
    if not any(row.record.has_options for row in rows):
        return _by_pictures(rows, [by_id[row.record.id] for row in rows] if same_ids else twins)
    if same_ids:
        pairs = [(row, by_id[row.record.id]) for row in rows]
        # Two unrelated sheets may both count 1, 2, 3.
        differs = [_keys_differ(*pair) for pair in pairs]
        is_alike = sum(differs) * 2 <= len(pairs) and not out_of_step(differs)
        return pairs if is_alike and _formats_agree(pairs) else []
    pairs = list(zip(rows, twins, strict=True))
    is_moved = any(by_id.get(row.record.id, twin) is not twin for row, twin in pairs)
    return pairs if not is_moved and _formats_agree(pairs) and _keys_run_alike(pairs) else []


def _by_pictures(rows: list[Row], twins: list[Row]) -> Pairs:
    """With no keys to agree, each pair must share its picture, or an id that is more than a count."""
    pairs = list(zip(rows, twins, strict=True))

    def is_shown(one: Record, other: Record) -> bool:
        if one.image and other.image:
            return one.image == other.image
        return one.id == other.id and any(map(str.isalpha, one.id))

    return (
        pairs
        if all(is_shown(row.record, twin.record) for row, twin in pairs) and _formats_agree(pairs)
        else []
    )


def _formats_agree(pairs: Pairs) -> bool:
    return all(row.record.format is twin.record.format for row, twin in pairs)


def _keys_differ(row: Row, twin: Row) -> bool:
    return bool(row.record.answer and twin.record.answer and row.record.answer != twin.record.answer)


def _keys_run_alike(pairs: Pairs) -> bool:
    """One key that differs is a slip. Two in a row may be rows that have moved."""
    shared = [row.record.answer for row, twin in pairs if row.record.answer == (twin.record.answer or "")]
    return (
        len(shared) >= max(FEWEST_KEYS, AGREEING_KEYS * len(pairs))
        and len(set(shared)) > 1
        and not any(_keys_differ(*one) and _keys_differ(*following) for one, following in pairwise(pairs))
    )


def _compare_keys(row: Row, twin: Row) -> None:
    if _keys_differ(row, twin):
        there = row_phrase("", twin.sheet, twin.number)
        keys = {"one": row.record.answer, "other": twin.record.answer, "place": there}
        row.findings.append(Finding("answer-mismatch", "answer", "sheets-differ", keys))


def _join(row: Row, twin: Row) -> None:
    record, other = row.record, twin.record
    there = row_phrase("", twin.sheet, twin.number)
    for found in twin.findings:
        values = {"place": there, "finding": phrase(found.message_id, **found.params)}
        row.findings.append(Finding(found.code, found.field, "in-other-sheet", values))
    _compare_keys(row, twin)
    if record.answer_index is None:
        record.answer_index = other.answer_index
    record.english = other.english
    # Terms are kept in English.
    record.tags |= other.tags
    for header, text in other.extra.items():
        if record.extra.setdefault(header, text) != text:
            record.extra[f"{header} ({twin.sheet})"] = text
    for name in ("id", "external_id", "country", "continent", "source"):
        setattr(record, name, getattr(record, name) or getattr(other, name))
    if not record.image:
        record.image, row.picture = other.image, twin.picture
