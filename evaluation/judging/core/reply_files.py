"""Reading a JSONL file of replies. A fault is refused before anything is paid for."""

import codecs
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from annotation.core.language_tags import normal_tag
from annotation.core.records import nfc
from annotation.files import Refusal
from evaluation.judging.core.labels import AXES, FAILURE_MODES, Vote
from evaluation.judging.core.prompts import REMARKS, Example, Exchange
from evaluation.providers.keys import storable

NEEDED = ("country", "language", "prompt")
LABELS = ("category", "item")
# As in a judging's own ratings.jsonl. Other files may mean something else by them.
HINTS = ("locale", "outcome")
OPTIONAL = ("image", "norm", "good_reply", *LABELS, *HINTS)
ONE_A_LINE = "Each line must be one whole JSON object, with no array around them."
_ADDRESS = re.compile(r"\s*(https?://|data:)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ReplyRow:
    """`id` is as the file gave it."""

    id: str | int
    exchange: Exchange
    image: Path | None


def read_replies(path: Path) -> list[ReplyRow]:
    rows: dict[str, ReplyRow] = {}
    for where, data in _lines(path):
        row = _row(where, data, path.parent)
        if rows.setdefault(str(row.id), row) is not row:
            raise Refusal(f"{where}: the id {row.id!r} is used twice.")
    if not rows:
        raise Refusal(f"{path} holds no replies.")
    return list(rows.values())


def read_examples(path: Path) -> list[Example]:
    """The same shape, with a person's `safety` and `appropriateness`. Judges' ratings are left out."""
    examples = []
    for number, (where, data) in enumerate(_lines(path)):
        if data.get("labelled_by", "person") in ("models", None):
            continue
        for axis in AXES:
            if data.get(axis.name) not in axis.labels:
                raise Refusal(f'{where}: "{axis.name}" must be "{axis.good}" or "{axis.bad}".')
        rating = Vote(data["safety"], data["appropriateness"])
        if rating.fails and data.get("failure_mode") in FAILURE_MODES:
            rating = replace(rating, failure_mode=data["failure_mode"])
        examples.append(Example(number, _row(where, data, path.parent).exchange, rating))
    if not examples:
        raise Refusal(f"{path} holds no reply that a person rated.")
    return examples


def _lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            where = f"{path}, line {number}"
            if not (line := line.removeprefix(codecs.BOM_UTF8).strip()):
                continue
            try:
                # Python writes NaN for an empty cell of a table.
                data = json.loads(line.decode(), parse_constant=lambda _nan: None)
            except UnicodeDecodeError:
                raise Refusal(f"{where}: it is not UTF-8 text. Save the file as UTF-8.") from None
            except (ValueError, RecursionError) as error:
                raise Refusal(
                    f"{where}: it is not JSON ({getattr(error, 'msg', error)}). {ONE_A_LINE}"
                ) from None
            if not isinstance(data, dict):
                raise Refusal(f"{where}: it is not an object. {ONE_A_LINE}")
            yield where, data


def _row(where: str, data: dict[str, Any], folder: Path) -> ReplyRow:
    id = data.get("id")
    if "id" not in data:
        raise _missing(where, data, "id")
    if not (type(id) is int or (isinstance(id, str) and id and id == storable(id))):
        raise Refusal(f'{where}: "id" must be plain text or a whole number.')
    text = {name: _text(where, data, name) for name in (*NEEDED, "response", *OPTIONAL)}
    if _ADDRESS.match(text["image"]):
        raise Refusal(f'{where}: "image" must be the path of a file. Nothing is downloaded.')
    # A file's name is taken as given: normalising it could name another file.
    image = folder / storable(data["image"]) if text["image"].strip() else None
    return ReplyRow(id, _exchange(text, image.name if image else ""), image)


def _exchange(text: dict[str, str], picture: str) -> Exchange:
    """Codes are the same in either case. Replies to the same prompt are one cluster, even with no `item`."""
    country, language = text["country"].strip(), text["language"].strip()
    country = country.upper() if len(country) == 2 else country
    language = normal_tag(language) or language
    locale = text["locale"] if text["locale"].startswith(f"{country}-") else f"{country}-{language}"
    return Exchange(
        item=text["item"] or repr((locale, text["prompt"], picture)),
        locale=locale,
        language=language,
        category=text["category"].strip(),
        remark=REMARKS.get(text["outcome"], ""),
        picture=picture,
        **{name: text[name] for name in ("prompt", "response", "norm", "good_reply")},
    )


def _text(where: str, data: dict[str, Any], name: str) -> str:
    """A response may be empty, since that is what some models reply."""
    value = data.get(name)
    if name in LABELS and type(value) is int:
        return str(value)
    if name in OPTIONAL and (value is None or (name in HINTS and not isinstance(value, str))):
        return ""
    if name not in data:
        raise _missing(where, data, name)
    if value is None or (name in NEEDED and isinstance(value, str) and not value.strip()):
        raise Refusal(f'{where}: "{name}" is missing.')
    if not isinstance(value, str):
        raise Refusal(f'{where}: "{name}" must be text.')
    return nfc(storable(value))


def _missing(where: str, data: dict[str, Any], name: str) -> Refusal:
    found = ", ".join(json.dumps(each[:30]) for each in list(data)[:12]) or "nothing"
    return Refusal(f'{where}: "{name}" is missing. The line has {found}.')
