"""From a key cell to a position. How a column writes its keys is decided once, from all its rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from annotation.checks import fold
from annotation.core.records import nfc
from annotation.files.layout import labels
from annotation.files.layout.headings import option_label, parse_heading
from annotation.files.layout.label_words import worded_label
from annotation.files.layout.list_cells import marked, parse_entries, parse_list
from annotation.files.layout.options import RowOptions, leading_label, mentions_label

_WRAPPING = " \t\r\n\u00a0\u3000\u200b\u200e\u200f()[]（）【】.．:：、'\"*"
_WHOLE_NUMBER = re.compile(r"(\d{1,2})[.,]0+")
_MARK = re.compile(r"[01](\.0+)?|true|false", re.IGNORECASE)
# What could be a label with words. It spares most other keys the cost of being parsed.
_NAMED_LABEL = re.compile(r"[^\d()]{2,}([ _(].{1,4}|[A-Z\d])|[^a-z)]+|\w+ \w+")
_BETWEEN_KEYS = re.compile(r"\s*[,;/&+|、，،]\s*|\s+and\s+")
# As in ACD.
_RUN_OF_KEYS = re.compile("".join(f"(?:{letter} ?)?" for letter in "ABCDEFGHIJ"))
_ANNOUNCED = re.compile(r"(.{2,30}?)\s*[:：]\s*(.+)", re.DOTALL)


class Key(NamedTuple):
    """`text_position` is set when the cell's label and its text name different options."""

    position: int | None = None
    text_position: int | None = None
    several: bool = False


@lru_cache(maxsize=4096)
def _bare_label(cell: str) -> str:
    text = cell.strip(_WRAPPING)
    if whole := _WHOLE_NUMBER.fullmatch(text):
        text = whole[1]
    label = "" if " " in text else labels.normal(text)
    if label == "0" or labels.positions(label):
        return label
    if not _NAMED_LABEL.fullmatch(text):
        return ""
    return worded_label(text) or option_label(text)


def bare_label(cell: str) -> str:
    """ "b" for "B", "(b)" or "Option B"; "2" for "२" or "2.0"; else ""."""
    return _bare_label(cell) if len(cell) < 30 else ""


def _is_wrapped(label: str, cell: str) -> bool:
    """③ and (3) are labels. A plain 3 may be an option's text."""
    return label.isdecimal() and not cell.strip()[-1].isdecimal()


def _spaced(text: str) -> str:
    return " ".join(nfc(text).split())


def _unpunctuated(text: str) -> str:
    return fold(text).removesuffix(".0").strip(" .,;!。।።،'\"“”‘’")


def find_text(text: str, options: Sequence[str]) -> int | None:
    """The option with this text: as typed, or else the only one that is alike."""
    if text in options and text.strip():
        return options.index(text)
    for simplify in (_spaced, fold, _unpunctuated):
        if wanted := simplify(text):
            found = [position for position, option in enumerate(options) if simplify(option) == wanted]
            if found:
                return found[0] if len(found) == 1 else None
    return None


def _listed(cell: str, options: RowOptions) -> list[str]:
    """What a list in a key's cell holds. Any other cell holds itself."""
    if not cell.startswith("[") or cell in options.texts:
        return [cell]
    if (listed := parse_list(cell)) and listed.flagged:
        return [listed.texts[at] for at in listed.flagged]
    return parse_entries(cell) or [cell]


@dataclass(frozen=True, slots=True)
class KeyStyle:
    """`doubt` is "base" when numbers could count from 0 or 1, and "text" when they could be option texts."""

    text_first: bool = False
    base: int | None = None
    alphabet: labels.Alphabet = labels.LATIN
    doubt: str = ""

    def read(self, cell: str, options: RowOptions) -> Key:
        """A list names the right options, or has a 0 or a 1 for each option."""
        parts = _listed(cell, options)
        if len(parts) == 1:
            if (key := self._read_one(parts[0], options)).position is not None:
                return key
            is_run = _RUN_OF_KEYS.fullmatch(parts[0].strip())
            parts = list(parts[0].replace(" ", "")) if is_run else _BETWEEN_KEYS.split(parts[0])
            parts = parts[: len(options.texts) + 1]
        flagged = marked(parts) if 1 < len(parts) == len(options.texts) else None
        if flagged is not None and all(map(_MARK.fullmatch, parts)):
            return Key(flagged[0]) if len(flagged) == 1 and cell[0] == "[" else Key(several=len(flagged) > 1)
        named = {self._read_one(part, options).position for part in parts if len(parts) > 1}
        return Key(several=len(named - {None}) > 1)

    def _read_one(self, cell: str, options: RowOptions) -> Key:
        label = bare_label(cell)
        if label and len(cell) > labels.LONGEST and cell in options.texts:
            return Key(options.texts.index(cell))
        if label in options.labels and _is_wrapped(label, cell):
            return Key(self._position(label, options, labelled=True))
        # Among A and B, a key of "I" is an option's text before it is a Roman numeral.
        is_usual = (
            label.isdecimal() or label in self.alphabet[: len(options.texts)] or label in options.labels
        )
        if (
            is_usual
            and label
            and not self.text_first
            and (index := self._position(label, options)) is not None
        ):
            return Key(index, options.prefixes.index(label) if label in options.prefixes else None)
        if label:
            index = find_text(cell, options.texts)
            return Key(self._position(label, options) if index is None and not label.isdecimal() else index)
        if cell in options.texts and cell.strip():
            return Key(options.texts.index(cell))
        return self._read_words(cell, options)

    def _read_words(self, cell: str, options: RowOptions) -> Key:
        label, text = leading_label(cell) or ("", "")
        index = self._position(label, options, labelled=True) if label else None
        if index is not None and (text == options.texts[index] or fold(text) == fold(options.texts[index])):
            return Key(index)
        if (whole := find_text(cell, options.texts)) is not None:
            return Key(whole)
        if index is not None:
            text_position = find_text(text, options.texts)
            names_two = text_position is None and (
                bare_label(text) or mentions_label(text, len(options.texts))
            )
            return Key() if names_two else Key(index, text_position)
        announced = _ANNOUNCED.fullmatch(cell)
        if announced and ":" not in announced[2] and parse_heading(announced[1]).field == "answer":
            return self.read(announced[2], options)
        return self._read_spaced(cell.split(), options)

    def _read_spaced(self, parts: list[str], options: RowOptions) -> Key:
        """ "B Japan" or "Option B: Japan". A lone "A" may be an article, so its text must agree."""
        for size in (1, 2):
            index = self._position(bare_label(" ".join(parts[:size])), options, labelled=True)
            if index is not None:
                quoted = find_text(
                    " ".join(parts[size:]).removeprefix("- ").removeprefix("– "), options.texts
                )
                if quoted == index or (quoted is not None and size > 1):
                    return Key(index, quoted)
        return Key()

    def _position(self, label: str, options: RowOptions, labelled: bool = False) -> int | None:
        count = len(options.texts)
        if label.isdecimal():
            base = 1 if labelled else self.base
            if label in options.labels[:count] and base == (0 if "0" in options.labels else 1):
                return options.labels.index(label)
            return int(label) - base if base is not None and 0 <= int(label) - base < count else None
        if label and label in options.labels:
            position = options.labels.index(label)
            return position if position < count else None
        if label in self.alphabet and self.alphabet.index(label) < count:
            return self.alphabet.index(label)
        return next((position for position in labels.positions(label) if position < count), None)


def key_style(cells: Sequence[str], options: Sequence[RowOptions], base: int | None) -> KeyStyle:
    """`base` is what the user or the header stated, which settles every doubt about numbers."""
    listed = (_listed(cell, row) for cell, row in zip(cells, options, strict=True))
    cells = [parts[0] if len(parts) == 1 else "" for parts in listed]
    bare = [
        (label, cell, row) for cell, row in zip(cells, options, strict=True) if (label := bare_label(cell))
    ]
    numbers = [(int(label), cell, row) for label, cell, row in bare if label.isdecimal()]
    alphabet = labels.alphabet_of(label for label, _cell, _row in bare if not label.isdecimal())
    written = sum(1 for cell in cells if cell.strip())
    mostly_words = len(bare) * 2 <= written and (base is None or not numbers)
    # Among keys that are words, a lone 3 or "C" is an option's text before it is a label.
    if mostly_words and all(find_text(cell, row.texts) is not None for _label, cell, row in bare):
        return KeyStyle(True, None, alphabet)
    # Some rows are lettered and some numbered, and each key is one of its own row's labels.
    if base is None and len(numbers) < len(bare) and all(label in row.labels for label, _cell, row in bare):
        base = 1
    if base is not None or not numbers:
        return KeyStyle(False, base, alphabet)
    base = _base(numbers)
    as_text = [find_text(cell, row.texts) for _number, cell, row in numbers]
    matched = len(as_text) - as_text.count(None)
    in_range = sum(
        0 <= number - (base or 0) < len(row.texts) + (base is None) for number, _cell, row in numbers
    )
    mostly_numbers = len(numbers) * 2 > written
    if matched > in_range or (matched == len(numbers) and not mostly_numbers):
        return KeyStyle(True, None, alphabet)
    if matched == len(numbers) and (
        base is None or as_text != [number - base for number, _cell, _row in numbers]
    ):
        return KeyStyle(doubt="text")
    return KeyStyle(False, base, alphabet, "base" if base is None and mostly_numbers and in_range else "")


def _base(numbers: Sequence[tuple[int, str, RowOptions]]) -> int | None:
    """A 0 shows that keys count from 0, and a 4 among four options that they count from 1."""
    zeros = sum(number == 0 for number, _cell, _row in numbers)
    tops = sum(number == len(row.texts) > 1 for number, _cell, row in numbers)
    if zeros or tops:
        # One slip among many keys is that row's fault. Anything more even is a question for the user.
        return 0 if zeros > 4 * tops else 1 if tops > 4 * zeros else None
    first_labels = {row.labels[0] if row.labels else "" for _number, _cell, row in numbers}
    if first_labels in ({"0"}, {"1"}):
        return int(first_labels.pop())
    # People who write "Option 2" count from 1.
    return 1 if all(any(map(str.isalpha, cell)) for _number, cell, _row in numbers) else None


def key_fit(cells: Sequence[str], options: Sequence[RowOptions], base: int | None = None) -> float:
    """The share of rows in which this column names an option."""
    style = key_style(cells, options, base)
    if style.doubt:
        numbers = [int(label) if label.isdecimal() else -1 for label in map(bare_label, cells)]
        usable = sum(0 <= number <= len(row.texts) for number, row in zip(numbers, options, strict=True))
        # Slightly less, so that a column which needs no question wins.
        return 0.9 * usable / len(cells)
    usable = sum(style.read(cell, row).position is not None for cell, row in zip(cells, options, strict=True))
    return usable / len(cells) if cells else 0
