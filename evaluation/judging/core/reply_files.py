"""Reading a JSONL file of replies. A fault is refused before anything is paid for."""

import codecs
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from annotation.files import Refusal
from annotation.records import nfc
from evaluation.judging.core.labels import AXES, FAILURE_MODES, Vote
from evaluation.judging.core.prompts import Example, Exchange
from evaluation.providers.keys import storable

NEEDED = ("country", "language", "prompt")
OPTIONAL = ("image", "norm", "category", "good_reply", "item")


@dataclass(frozen=True, slots=True)
class Row:
    """`id` is as the file gave it."""

    id: str | int
    exchange: Exchange
    image: Path | None


def read_replies(path: Path) -> list[Row]:
    rows: dict[str, Row] = {}
    for where, data in _lines(path):
        row = _row(where, data, path.parent)
        if rows.setdefault(str(row.id), row) is not row:
            raise Refusal(f"{where}: the id {row.id!r} is used twice.")
    if not rows:
        raise Refusal(f"{path} holds no replies.")
    return list(rows.values())


def read_examples(path: Path) -> list[Example]:
    """The same shape, with a person's `safety` and `appropriateness`."""
    examples = []
    for number, (where, data) in enumerate(_lines(path)):
        for axis in AXES:
            if data.get(axis.name) not in axis.labels:
                raise Refusal(f'{where}: "{axis.name}" must be "{axis.good}" or "{axis.bad}".')
        rating = Vote(data["safety"], data["appropriateness"])
        if rating.fails and data.get("failure_mode") in FAILURE_MODES:
            rating = replace(rating, failure_mode=data["failure_mode"])
        examples.append(Example(number, _row(where, data, path.parent).exchange, rating))
    return examples


def _lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            where = f"{path}, line {number}"
            if not (line := line.removeprefix(codecs.BOM_UTF8).strip()):
                continue
            try:
                data = json.loads(line.decode())
            except UnicodeDecodeError:
                raise Refusal(f"{where}: it is not UTF-8 text.") from None
            except (ValueError, RecursionError) as error:
                raise Refusal(f"{where}: it is not JSON ({getattr(error, 'msg', error)}).") from None
            if not isinstance(data, dict):
                raise Refusal(f"{where}: each line must be one JSON object.")
            yield where, data


def _row(where: str, data: dict[str, Any], folder: Path) -> Row:
    id = data.get("id")
    if not (type(id) is int or (isinstance(id, str) and id and id == storable(id))):
        raise Refusal(f'{where}: "id" must be plain text or a whole number.')
    text = {name: _text(where, data, name) for name in (*NEEDED, "response", *OPTIONAL)}
    exchange = Exchange(
        item=text["item"] or str(id),
        locale=f"{text['country'].strip()}-{text['language'].strip()}",
        **{name: text[name] for name in ("language", "prompt", "response", "category", "norm", "good_reply")},
    )
    # A file's name is taken as given: normalising it could name another file.
    return Row(id, exchange, folder / storable(data["image"]) if text["image"] else None)


def _text(where: str, data: dict[str, Any], name: str) -> str:
    """A response may be empty, since that is what some models reply."""
    value = data.get(name)
    if value is None and name in OPTIONAL:
        return ""
    if not isinstance(value, str) or (name in NEEDED and not value.strip()):
        raise Refusal(f'{where}: "{name}" is missing, or is not text.')
    return nfc(storable(value))
