"""A record's fields besides its text and key, and the limits on all of them."""

import json
from collections.abc import Iterator
from itertools import chain

from annotation.checks.translation import gettext as _
from annotation.core.language_tags import LOCALE_CODE
from annotation.core.records import ORIGINS, SOURCE_FIELDS, Record, SourceInfo, nfc
from annotation.files import limits
from annotation.files.layout import terms
from annotation.files.layout.list_cells import parse_list
from annotation.files.layout.names import country_code, language_code
from annotation.files.layout.roles import TAG

_MOST_NFC_GROWTH = 3
_SOURCE_ROLES = [f"source_{name}" for name in SOURCE_FIELDS]


def add_details(record: Record, cells: dict[str, str], exact: bool) -> None:
    """`cells` is the row's text by role. A cell that cannot be read raises ValueError with the cause."""
    if not exact:
        cells = {
            role: text if role == "source_passage" else text.strip()
            for role, text in cells.items()
            if text.strip()
        }
        _interpret(cells)
    record.id, record.continent, record.image = (cells.get(role, "") for role in ("id", "continent", "image"))
    record.external_id, record.fingerprint = cells.get("external_id", ""), cells.get("fingerprint", "")
    record.original_id = cells.get("original_id", "")
    record.translation_locale = cells.get("translation_locale", "")
    record.country = country_code(cells.get("country", "")[: limits.MAX_FIELD_LENGTH + 1])
    record.language = language_code(cells.get("language", "")[: limits.MAX_FIELD_LENGTH + 1])
    record.tags = listed_tags(cells["tags"]) if "tags" in cells else {}
    record.tags |= {axis: cells[axis] for axis in record.kind.axes if axis in cells}
    record.tags |= {role[len(TAG) :]: text for role, text in cells.items() if role.startswith(TAG)}
    if not cells.keys().isdisjoint(_SOURCE_ROLES):
        record.source = SourceInfo(*(cells.get(role, "") for role in _SOURCE_ROLES))
    for wording, role in ((record.native, "origin"), (record.english, "origin_en")):
        wording.origin = known_origin(cells.get(role, wording.origin))


def known_origin(origin: str) -> str:
    if origin and origin not in ORIGINS:
        raise ValueError(
            _("The origin must be one of %(origins)s, or empty.") % {"origins": ", ".join(ORIGINS)}
        )
    return origin


def _interpret(cells: dict[str, str]) -> None:
    if source := cells.get("source"):
        role = "source_url" if source.startswith(("http://", "https://")) else "source_credit"
        if cells.setdefault(role, source) != source:
            cells["source_credit"] = "; ".join(filter(None, (cells.get("source_credit"), source)))
    if locale := LOCALE_CODE.fullmatch(cells.get("language", "")):
        cells.setdefault("country", locale[1])
    for axis in terms.AXES:
        if axis in cells:
            cells[axis] = terms.term_for(axis, cells[axis])
    if cells.get("source_passage", "").startswith('["') and (parts := parse_list(cells["source_passage"])):
        cells["source_passage"] = nfc("\n".join(parts.texts))
    if cells.get("image", "").startswith('["') and (names := parse_list(cells["image"])):
        cells["image"] = nfc(names.texts[0])


def listed_tags(cell: str) -> dict[str, str]:
    try:
        tags = json.loads(cell)
    except (ValueError, RecursionError):
        tags = None
    if not isinstance(tags, dict) or not all(isinstance(code, str | None) for code in tags.values()):
        raise ValueError(_('The tags cannot be read. Write them as in {"region": "north"}.'))
    return {nfc(axis): nfc(code) for axis, code in tags.items() if code}


def _limited_texts(record: Record) -> Iterator[tuple[str, str, int]]:
    for wording in (record.native, record.english):
        yield record.kind.asked.name, wording.question, limits.MAX_QUESTION_LENGTH
        for note in record.notes:
            yield note.name, getattr(wording, note.attribute), limits.MAX_EXPLANATION_LENGTH
        yield "option", max(wording.options, key=len, default=""), limits.MAX_OPTION_LENGTH
    for name in ("id", "external_id", "original_id", "country", "continent", "language", "image"):
        yield name, getattr(record, name), limits.MAX_FIELD_LENGTH
    for axis, code in record.tags.items():
        yield "tag", max(axis, code, key=len), limits.MAX_FIELD_LENGTH
    for name in SOURCE_FIELDS if record.source else ():
        yield (
            name,
            getattr(record.source, name),
            limits.MAX_PASSAGE_LENGTH if name == "passage" else limits.MAX_FIELD_LENGTH,
        )


def require_storable(record: Record, cells: list[str]) -> None:
    """`cells` are the row's. In most rows each is so short that no field can be too long."""
    if max(map(len, cells)) * _MOST_NFC_GROWTH > limits.MAX_FIELD_LENGTH:
        for name, text, limit in _limited_texts(record):
            if len(text) > limit:
                raise ValueError(limits.too_long(name, text, limit))
    if max(len(record.native.options), len(record.english.options)) > limits.MAX_OPTIONS:
        raise ValueError(
            _("There are more than %(limit)d options. Remove some.") % {"limit": limits.MAX_OPTIONS}
        )
    listed = [each for side in (record.native, record.english) for each in (side.accepted, side.points)]
    if max(map(len, listed)) > limits.MAX_ENTRIES:
        cause = _("There are more than %(limit)d accepted answers or points. Remove some.")
        raise ValueError(cause % {"limit": limits.MAX_ENTRIES})
    # Cells were searched when they were read, but an escape inside a list can spell any character.
    unpacked = [
        *record.native.options,
        *record.english.options,
        *chain.from_iterable(listed),
        *record.tags,
        *record.tags.values(),
        record.image,
    ]
    if cause := limits.unstorable("".join(unpacked)):
        raise ValueError(cause)
