"""All of a row's options in one cell: a literal list, a labelled string, or a plain list."""

import ast
import json
import re
from collections.abc import Sequence
from typing import Any

from annotation.files.layout import labels
from annotation.files.layout.options import RowOptions, are_torn, split_labelled
from annotation.files.layout.vocabulary import SCORE_KEYS

_SEPARATORS = ("\n", "|", ";", "；", "؛", "、", "，", "،", "፣", ", ", ",")
_QUOTED = re.compile(r"""\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^\s,'"][^,]*)\s*,?""", re.DOTALL)
_TEXT_KEYS = ("text", "option", "content", "value", "answer", "choice", "name", "label")
_LIST_KEYS = ("text", "texts", "choices", "options", "answers")
_LABEL_KEYS = ("label", "labels", "key", "keys")
LABEL_NAME = re.compile(r"((option|choice|answer)s?[._ ]?)?(id|identifier|letter|label)s?", re.IGNORECASE)
# "[0, 1] | [1, 2]" is two options, and no list.
_CLOSES_EARLY = re.compile(r"""\[[^\[\]'"]*\].""", re.DOTALL)
_SCORE = re.compile(r"-?\d{1,9}(\.\d+)?")
# How pandas prints a list inside an object.
_ARRAY = re.compile(r"(?<=': )array\((?=\[)|(?<=\])(,\s+dtype=[\w'<]+)?\)(?=, '|\}$)")
_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False).decode
# In a list that was typed by hand, these are TeX, and no tab or line break.
_TEX = re.compile(r"\\(times|theta|text|frac|forall|beta|binom|begin|neq|nabla|rho|right(arrow)?)(?![a-z])")
_ESCAPE = re.compile(r"\\.", re.DOTALL)


def parse_list(cell: str) -> RowOptions | None:
    """A JSON, Python or NumPy list, or an object of labelled options."""
    text = cell.strip()
    if text[:1] + text[-1:] not in ("[]", "{}") or _CLOSES_EARLY.match(text):
        return None
    if "\\" in text and any(_TEX.match(text, found.start()) for found in _ESCAPE.finditer(text)):
        text = _ESCAPE.sub(lambda found: "\\" * found[0][1].isalpha() + found[0], text)
    try:
        return _from_value(_decode(text))
    except (ValueError, RecursionError):
        return (
            _from_value(_literal(_ARRAY.sub("", text) if "': array([" in text else text))
            if text[0] == "{" or text[1] == "{"
            else _from_quoted(text[1:-1].strip())
        )


def parse_entries(cell: str) -> list[str]:
    """The entries of a literal list, however few. Any other cell has none."""
    if not cell.startswith("["):
        return []
    # A list of one is no list of options, so it is read with a second entry.
    listed = parse_list(cell) or parse_list(f"{cell[:-1]}, ''{cell[-1]}")
    return [text for text in listed.texts if text.strip()] if listed else []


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
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def marked(values: Sequence[Any]) -> list[int] | None:
    """The positions with the best score, if that is above 0. None unless all are numbers, true or false."""
    texts = [{"true": "1", "false": "0"}.get(text := _text(value).lower(), text) for value in values]
    if not texts or not all(map(_SCORE.fullmatch, texts)):
        return None
    best = max(map(float, texts))
    return [at for at, text in enumerate(texts) if float(text) == best > 0]


def as_entries(value: dict[Any, Any], scored: bool = False) -> list[dict[str, Any]] | None:
    """An object for each option, from lists side by side or from each option's text with its score.

    In {"A": 1, "B": 0} the numbers may be the options, unless they are known to be `scored`.
    """
    lists = list(value.values())
    texts = next((key for key in _LIST_KEYS if isinstance(value.get(key), list)), None)
    if texts and all(isinstance(own, list) and len(own) == len(value[texts]) for own in lists):
        keys = ["text" if key == texts else key for key in value]
        if set(keys) <= {"text", *_LABEL_KEYS, *SCORE_KEYS}:
            return [dict(zip(keys, entry, strict=True)) for entry in zip(*lists, strict=True)]
    if marked(lists) is not None and (scored or not all(map(_as_label, value))):
        return [{"text": text, "score": score} for text, score in value.items()]
    return None


def _as_label(value: Any) -> str:
    label = labels.normal(_text(value))
    return label if label == "0" or labels.positions(label) else ""


def _from_value(value: Any) -> RowOptions | None:
    if isinstance(value, dict):
        value = as_entries(value) or value
    if isinstance(value, dict):
        pairs = sorted((labels.normal(str(key)), _text(text)) for key, text in value.items())
        pairs.sort(key=lambda pair: labels.positions(pair[0])[:1])
        return RowOptions([text for _label, text in pairs], [label for label, _text in pairs])
    if not isinstance(value, list):
        return None
    if all(isinstance(entry, str) for entry in value):
        return RowOptions(value)
    paired = all(isinstance(entry, list) and len(entry) == 2 for entry in value)
    if paired and (given := as_labels([label for label, _text in value])) and not given[0].isdecimal():
        return RowOptions([_text(text) for _label, text in value], given)
    return _from_entries([entry if isinstance(entry, dict) else {"text": entry} for entry in value])


def as_labels(values: Sequence[Any]) -> list[str]:
    """None are returned unless each value is a label of its own. A 0 and a 1 rather mark the right option."""
    given = [_as_label(value) for value in values]
    return given if all(given) and len(set(given)) == len(given) and set(given) != {"0", "1"} else []


def _from_entries(entries: list[dict[Any, Any]]) -> RowOptions:
    """Under "label", one file has each option's letter, and another a 1 for the right option."""
    # A form's options show their "label", and send their "value".
    if all(entry.keys() == {"label", "value"} for entry in entries):
        shown, sent = ([entry[key] for entry in entries] for key in ("label", "value"))
        if as_labels(sent) and not as_labels(shown) and marked(shown) is None:
            return RowOptions([*map(_text, shown)], as_labels(sent))
    keys = list(dict.fromkeys(key for entry in entries for key in entry))
    options = RowOptions([_text(entry) for entry in entries])
    text_key = next((key for key in _TEXT_KEYS if key in keys), None)
    for key in keys if text_key else ():
        values = [entry.get(key) or 0 for entry in entries]
        if key == text_key:
            continue
        names_options = key in _LABEL_KEYS or (not options.labels and LABEL_NAME.fullmatch(str(key)))
        if names_options and (given := as_labels(values)):
            options = options._replace(labels=given)
        elif key in (*_LABEL_KEYS, *SCORE_KEYS) and (flagged := marked(values)) is not None:
            options = options._replace(flagged=flagged)
        elif any(values):
            options = options._replace(unread=[*options.unread, str(key)])
    return options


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
    if listed := parse_list(cell):
        return listed
    plain = RowOptions([part.strip() for part in cell.strip().split(separator)])
    labelled = split_labelled(cell)
    return labelled if labelled and not are_torn(labelled, plain.texts) else plain


def is_list(cell: str) -> bool:
    options = parse_list(cell) or split_labelled(cell)
    return options is not None and len(options.texts) > 1
