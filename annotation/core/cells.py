"""A record as named cells, which is how an update compares a row with its item."""

import hashlib
import json

from annotation.core.records import LETTERS, SOURCE_FIELDS, Record, normal_form

Cells = dict[str, str]
# Before the name of a tag that has no field of its own, and before an extra column's header.
TAG_PREFIX, EXTRA_PREFIX = "tags.", "extra."


def cells_of(record: Record) -> Cells:
    """The cells that are not empty, named as the columns of an export."""
    kind = record.kind
    cells = {name: getattr(record, name) for name in ("external_id", "country", "language", "image")}
    for suffix, wording in (("", record.native), ("_en", record.english)):
        cells |= {text.name + suffix: getattr(wording, text.attribute) for text in record.texts}
        options = zip(LETTERS.lower(), wording.options, strict=False)
        cells |= {f"option_{letter}{suffix}": text for letter, text in options}
        cells[f"origin{suffix}"] = wording.origin
    cells |= {"answer": record.answer or "", **record.format.mark}
    cells |= {axis if axis in kind.axes else TAG_PREFIX + axis: code for axis, code in record.tags.items()}
    if record.source:
        cells |= {f"source_{name}": getattr(record.source, name) for name in SOURCE_FIELDS}
    cells |= {EXTRA_PREFIX + header: text for header, text in record.extra.items()}
    return {name: text for name, text in cells.items() if text}


def fingerprint(cells: Cells) -> str:
    """It begins with a letter, so that no spreadsheet takes it for a number."""
    content = [(name, normal_form(text)) for name, text in cells.items() if text and name != "source_id"]
    return "f" + hashlib.blake2b(json.dumps(sorted(content)).encode(), digest_size=8).hexdigest()
