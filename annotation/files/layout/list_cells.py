"""All of a row's options in one cell: a literal list, a labelled string, or a plain list."""

import ast
import json
import re
from collections.abc import Sequence
from typing import Any

from annotation.files.layout import labels
from annotation.files.layout.options import RowOptions, split_labelled

_SEPARATORS = ("\n", "|", ";", "；", "؛", "、", "，", "،", "፣", ", ", ",")
_QUOTED = re.compile(r"""\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^\s,'"][^,]*)\s*,?""", re.DOTALL)
_TEXT_KEYS = ("text", "option", "content", "value", "answer", "choice", "label")
_FLAG_KEYS = ("correct", "is_correct", "isCorrect")
_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False).decode
_ESCAPE = re.compile(r"\\.", re.DOTALL)


def parse_list(cell: str) -> RowOptions | None:
    """A JSON, Python or NumPy list, or an object of labelled options."""
    text = cell.strip()
    if text[:1] + text[-1:] not in ("[]", "{}"):
        return None
    try:
        return _from_value(_decode(text))
    except (ValueError, RecursionError):
        return (
            _from_value(_literal(text))
            if text[0] == "{" or text[1] == "{"
            else _from_quoted(text[1:-1].strip())
        )


def _literal(text: str) -> Any:
    # Python warns of an escape that it does not know, such as TeX's \\sum.
    known = _ESCAPE.sub(lambda found: found[0] if found[0][1] in "\\'\"nrtxuU" else "\\" + found[0], text)
    try:
        return ast.literal_eval(known)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def _text(value: Any) -> str:
    if isinstance(value, dict):
        value = next((value[key] for key in _TEXT_KEYS if key in value), value)
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _from_value(value: Any) -> RowOptions | None:
    if isinstance(value, dict) and isinstance(value.get("text"), list):
        value = value["text"]
    if isinstance(value, dict):
        pairs = sorted((labels.normal(str(key)), _text(text)) for key, text in value.items())
        pairs.sort(key=lambda pair: labels.positions(pair[0])[:1])
        return RowOptions([text for _label, text in pairs], [label for label, _text in pairs])
    if not isinstance(value, list):
        return None
    if all(isinstance(entry, str) for entry in value):
        return RowOptions(value)
    entries = [entry if isinstance(entry, dict) else {} for entry in value]
    flagged = [
        at for at, entry in enumerate(entries) if any(entry.get(key) in (True, "1") for key in _FLAG_KEYS)
    ]
    given = [labels.normal(str(entry.get("label", entry.get("key", "")))) for entry in entries]
    return RowOptions(
        [_text(entry) for entry in value], given if all(map(labels.positions, given)) else (), flagged
    )


def _from_quoted(inner: str) -> RowOptions | None:
    texts, position = [], 0
    while position < len(inner) and (token := _QUOTED.match(inner, position)):
        quoted = token[1][0] in "'\""
        # Text that runs on after a closing quote shows that the quote was an apostrophe.
        if quoted and token.end() < len(inner) and inner[token.end() - 1] not in ", \n":
            break
        unescaped = _literal(token[1]) if quoted and "\\" in token[1] else None
        texts.append(
            unescaped if isinstance(unescaped, str) else token[1][1:-1] if quoted else token[1].strip()
        )
        position = token.end()
    if position < len(inner):
        quoted_ends = inner[0] in "'\"" and inner[-1] in "'\""
        texts = re.split(r"""['"]\s*,\s*['"]""", inner[1:-1]) if quoted_ends else []
    return RowOptions(texts) if len(texts) > 1 else None


def usual_separator(cells: Sequence[str]) -> str:
    """What parts the options in a column of plain lists, such as "Kathak | Odissi"."""
    return next((mark for mark in _SEPARATORS if sum(mark in cell for cell in cells) * 2 > len(cells)), "\n")


def parse_cell(cell: str, separator: str = "\n") -> RowOptions:
    if not cell.strip():
        return RowOptions([])
    return (
        parse_list(cell)
        or split_labelled(cell)
        or RowOptions([part.strip() for part in cell.strip().split(separator)])
    )


def is_list(cell: str) -> bool:
    options = parse_list(cell) or split_labelled(cell)
    return options is not None and len(options.texts) > 1
