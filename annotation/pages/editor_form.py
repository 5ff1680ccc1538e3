"""The editor's fields, as a browser sends them and as the page shows them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext as _

from annotation.checks import rendered
from annotation.core.answer_formats import FORMATS, Format
from annotation.core.records import (
    ENGLISH,
    HUMAN_TRANSLATION,
    LETTERS,
    MACHINE_TRANSLATION,
    ORIGINAL,
    POST_EDITED,
    normal_form,
)
from annotation.families.originals import original_record
from annotation.items.autosave import Stamp
from annotation.items.changes import named_format
from annotation.items.drafts import has_fixed_format
from annotation.items.records import draft_record
from annotation.models import Axis, Item, Term
from annotation.projects.terms import Vocabulary

SUFFIXES = ("", "_en")
Values = dict[str, str]


def suffixes(item: Item) -> tuple[str, ...]:
    if item.original_id:
        return ("",)
    if item.locale.is_english:
        return ("_en",)
    return SUFFIXES if item.project.needs_english or draft_record(item).english.question else ("",)


def text_names(item: Item, sides: tuple[str, ...] = SUFFIXES, format: Format | None = None) -> list[str]:
    texts = item.item_kind.texts + (format or item.item_format).key_texts
    return [text.name + suffix for text in texts for suffix in sides]


def formats_offered(item: Item) -> list[Format]:
    """The page has the boxes of each, so that trying another format loses nothing."""
    if not item.item_kind.has_key:
        return []
    codes = {item.format, *item.project.formats}
    if len(codes) == 1 or has_fixed_format(item):
        return [item.item_format]
    return [format for code, format in FORMATS.items() if code in codes]


def row_count(item: Item) -> int:
    """An imported draft may have too many options. They are all shown, so that none is lost unseen."""
    record = draft_record(item)
    most = (
        item.project.option_count if item.item_kind.has_key and not item.original_id else options_wanted(item)
    )
    return max(most, len(record.native.options), len(record.english.options))


def options_wanted(item: Item) -> int:
    """The fewest."""
    if item.original_id:
        return max((len(side.wording.options) for side in original_record(item).sides()), default=0)
    return item.project.option_counts[0] if item.item_kind.has_key else 0


def stored_values(item: Item) -> Values:
    draft, record = item.draft, draft_record(item)
    values: Values = {}
    for suffix, wording in zip(SUFFIXES, (record.native, record.english), strict=True):
        values |= {text.name + suffix: getattr(wording, text.attribute) for text in record.texts}
        options = wording.options if record.format.shuffles else []
        values |= {f"options{suffix}.{at}": text for at, text in enumerate(options)}
    values |= {f"tag.{axis}": code for axis, code in item.tags.items()}
    values |= {f"dismiss.{code}": reason for code, reason in draft.dismissals.items()}
    key = "" if draft.answer_index is None else str(draft.answer_index)
    values |= {"evidence": draft.evidence, "evidence_occurrence": str(draft.evidence_occurrence)}
    values |= {"format": item.format} if len(formats_offered(item)) > 1 else {}
    return values | {_key_box(record.format): key, "original": _original(item)}


def read_changes(data: QueryDict, item: Item, translating: str | None) -> dict[str, Any]:
    """`translating` is the suffix of the only side that may change."""
    values = {name: normal_form(str(data[name])) for name in data}
    format = named_format(values.get("format") or item.format)
    names = (*text_names(item, format=format), "evidence", "format")
    changes: dict[str, Any] = {name: values[name] for name in names if name in values}
    changes |= _options(values, item) if format.shuffles else {}
    if values.get("evidence") and values.get("evidence_occurrence") and item.source:
        changes["evidence_occurrence"] = _number(values, "evidence_occurrence")
    if not item.source:
        changes.pop("evidence", None)
    changes |= {"dismissals": _prefixed(values, "dismiss."), "aligned": values.get("aligned")}
    if translating is not None:
        allowed = ("dismissals", "aligned", f"options{translating}", *text_names(item, (translating,)))
        return {name: changes[name] for name in allowed if name in changes}
    first = values.get("original")
    if len(suffixes(item)) == 2 and first in (ENGLISH, item.locale.language) and first != _original(item):
        changes |= _origins(item, "_en" if first == ENGLISH else "")
    keyed = format.has_options and values.get(_key_box(format))
    return changes | {
        "answer_index": _number(values, _key_box(format), len(LETTERS)) if keyed else None,
        "tags": _prefixed(values, "tag."),
    }


def removal(item: Item, suffix: str) -> dict[str, Any]:
    """The changes that take one language away. If it was written first, the other is now the original."""
    changes = dict.fromkeys([*text_names(item, (suffix,)), f"options{suffix}"])
    origins = {name: item.draft.text.get(f"origin{name}") for name in SUFFIXES}
    other = "" if suffix else "_en"
    promoted = (origins[suffix], origins[other]) == (ORIGINAL, HUMAN_TRANSLATION)
    return changes | ({f"origin{other}": ORIGINAL} if promoted else {})


def read_stamp(data: QueryDict) -> Stamp:
    values = {name: str(data.get(name) or "0") for name in ("version", "count")}
    tab = str(data.get("tab", ""))
    tab = tab[:40] if tab.isalnum() else ""
    return Stamp(_number(values, "version"), tab, _number(values, "count"), str(data.get("box", "")))


@dataclass(frozen=True)
class TagField:
    axis: Axis
    terms: list[Term]

    @property
    def name(self) -> str:
        return f"tag.{self.axis.code}"


def tag_fields(item: Item, vocabulary: Vocabulary) -> list[TagField]:
    fields = []
    for axis in vocabulary.live_axes():
        terms = vocabulary.offered(axis.code, item.locale_id)
        held = vocabulary.find(axis.code, item.tags.get(axis.code, ""))
        if terms or held or axis.open:
            fields.append(TagField(axis, terms if not held or held in terms else [*terms, held]))
    return fields


def notes_by_slot(item: Item, findings: list[dict[str, Any]], errors: dict[str, str]) -> dict[str, list[Any]]:
    """Findings and refusals by the field that they stand beside. The rest go in "general"."""
    slots = {"answer"}
    if not item.original_id:
        slots |= {"evidence", *item.project.axes.values_list("code", flat=True)}
    for suffix in suffixes(item):
        slots |= set(text_names(item, (suffix,)))
        if item.item_format.shuffles:
            slots |= {f"options{suffix}.{at}" for at in range(row_count(item))}
    notes: dict[str, list[Any]] = defaultdict(list)
    asked: set[str] = set()
    refusals = [
        {"field": field, "message": text, "level": "error", "code": ""} for field, text in errors.items()
    ]
    for note in (*refusals, *rendered(findings)):
        # One reason covers every finding of a code.
        dismissable = note["level"] == "warning" and note["code"] not in asked
        asked.add(note["code"])
        notes[note["field"] if note["field"] in slots else "general"].append(
            {**note, "dismissable": dismissable}
        )
    return dict(notes)


def _key_box(format: Format) -> str:
    return "truth" if format.supplies_options else "answer_index"


def _original(item: Item) -> str:
    """The language that was written first, or "" if a file did not name just one."""
    first = [side.language for side in draft_record(item).sides() if side.wording.origin == ORIGINAL]
    return first[0] if len(first) == 1 else ""


def _origins(item: Item, first: str) -> dict[str, str]:
    stated = [item.draft.text.get(f"origin{suffix}") for suffix in SUFFIXES]
    translation = next(
        (each for each in (MACHINE_TRANSLATION, POST_EDITED) if each in stated), HUMAN_TRANSLATION
    )
    return {f"origin{suffix}": ORIGINAL if suffix == first else translation for suffix in SUFFIXES}


def _options(values: Values, item: Item) -> dict[str, list[str]]:
    names = [f"options{suffix}" for suffix in SUFFIXES if f"options{suffix}.0" in values]
    rows = [[values.get(f"{name}.{at}", "") for name in names] for at in range(len(LETTERS))]
    wanted = options_wanted(item)
    while len(rows) > wanted and not "".join(rows[-1]).strip():
        rows.pop()
    return {name: [row[side] for row in rows] for side, name in enumerate(names)}


def _prefixed(values: Values, prefix: str) -> Values:
    return {name.removeprefix(prefix): value for name, value in values.items() if name.startswith(prefix)}


def _number(values: Values, name: str, limit: int = 2**31) -> int:
    text = values[name]
    if not (text.isdecimal() and len(text) < 11 and int(text) < limit):
        raise ValidationError({name: _("%(name)s must be a small whole number.") % {"name": name}})
    return int(text)
