"""Search and replace in an item's words. It needs no database."""

from collections.abc import Mapping
from typing import Any

import regex

from annotation.core.answer_formats import CHOICE, KEY_FIELDS, Format
from annotation.core.kinds import Kind
from annotation.core.records import nfc


class Replacer:
    """Both texts are taken letter for letter, with their case."""

    def __init__(self, kind: Kind, find: str, replacement: str, *, whole_words: bool) -> None:
        find, self.replacement = nfc(find), nfc(replacement)
        # What is right already stays, so "Odiss" to "Odissi" makes no "Odissii".
        sought = [self.replacement, find] if find in self.replacement else [find]
        pattern = "|".join(map(regex.escape, sought))
        self.pattern = regex.compile(rf"(?<!\w)(?:{pattern})(?!\w)" if whole_words else pattern)
        self.fields = [name for name in (*kind.written, *KEY_FIELDS) if not name.startswith("answer")]

    def changes(self, text: Mapping[str, Any], format: Format = CHOICE) -> dict[str, Any]:
        """`text` is a draft's. Returns the record fields that would differ."""
        names = (name for name in self.fields if format.shuffles or not name.startswith("options"))
        written = ((name, text[name]) for name in names if text.get(name))
        return {name: now for name, was in written if (now := self._replaced(was)) != was}

    def _replaced(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._replaced(option) for option in value]
        return self.pattern.sub(lambda _match: self.replacement, value)
