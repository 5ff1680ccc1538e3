"""The item record: the one shape that lint, import, export and the API share."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from annotation.core.answer_formats import CHOICE, Format, format_of
from annotation.core.kinds import LETTERS as LETTERS
from annotation.core.kinds import MULTIPLE_CHOICE, Kind, TextField, kind_of
from annotation.core.language_tags import base_language

ENGLISH = "en"
SOURCE_FIELDS = ("id", "kind", "passage", "url", "licence", "credit")
FINGERPRINT, TRANSLATION_LOCALE = "nrityam_fingerprint", "translation_locale"

ORIGINAL = "original"
HUMAN_TRANSLATION = "human_translation"
MACHINE_TRANSLATION = "machine_translation"
POST_EDITED = "post_edited"
ORIGINS = (ORIGINAL, HUMAN_TRANSLATION, MACHINE_TRANSLATION, POST_EDITED)


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def normal_form(text: str) -> str:
    """The form in which texts are compared. A file's line ends are kept, but a browser rewrites them."""
    return nfc(text).replace("\r\n", "\n").replace("\r", "\n")


def is_english(language: str) -> bool:
    return base_language(language) == ENGLISH


def entries(text: str) -> list[str]:
    """A list that was typed with a line for each entry."""
    return [line for line in map(str.strip, text.splitlines()) if line]


@dataclass(slots=True)
class Wording:
    """An item's text in one language. False when nothing is written.

    `question` is what is asked, so it holds an open prompt's prompt. Each kind uses its own fields.
    Two wordings are equal if their texts have the same normal form.
    """

    question: str = ""
    options: list[str] = field(default_factory=list)
    explanation: str = ""
    origin: str = ""
    norm: str = ""
    good_reply: str = ""
    # The key of a short answer, the preferred form first, and that of a long one. No entry has a line break.
    accepted: list[str] = field(default_factory=list)
    reference: str = ""
    points: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        if self.question.strip():
            return True
        return any(text.strip() for text in (*self.options, self.norm, self.good_reply, *self._key_texts()))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Wording):
            return NotImplemented
        own, others = self._texts(), other._texts()
        same = own == others or [*map(normal_form, own)] == [*map(normal_form, others)]
        return same and self.origin == other.origin

    def _texts(self) -> tuple[str, ...]:
        return (
            self.question,
            self.explanation,
            self.norm,
            self.good_reply,
            *self._key_texts(),
            *self.options,
        )

    def _key_texts(self) -> tuple[str, str, str]:
        return (self.accepted_text, self.reference, self.points_text)

    @property
    def accepted_text(self) -> str:
        return "\n".join(self.accepted)

    @accepted_text.setter
    def accepted_text(self, text: str) -> None:
        self.accepted = entries(text)

    @property
    def points_text(self) -> str:
        return "\n".join(self.points)

    @points_text.setter
    def points_text(self, text: str) -> None:
        self.points = entries(text)

    def copy(self) -> "Wording":
        return replace(self, options=[*self.options], accepted=[*self.accepted], points=[*self.points])

    @property
    def lines(self) -> list[str]:
        """The text that the other language must match. It holds no explanation, and nothing of the key."""
        lines = [self.question, *self.options]
        return [*lines, self.norm, self.good_reply] if self.norm or self.good_reply else lines

    def as_dict(self, suffix: str, kind: Kind = MULTIPLE_CHOICE, format: Format = CHOICE) -> dict[str, Any]:
        data: dict[str, Any] = {kind.asked.name + suffix: self.question or None}
        if kind.has_key:
            offered = format.has_options and (self or any(self.options))
            data[f"options{suffix}"] = list(self.options) if offered else None
        for text in format.key_texts:
            value = getattr(self, text.name)
            data[text.name + suffix] = (list(value) if text.listed else value) or None
        for note in kind.notes:
            data[note.name + suffix] = getattr(self, note.attribute) or None
        data[f"origin{suffix}"] = self.origin or None
        return data

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], suffix: str, kind: Kind = MULTIPLE_CHOICE) -> "Wording":
        wording = cls(data.get(kind.asked.name + suffix) or "", origin=data.get(f"origin{suffix}") or "")
        if kind.has_key:
            wording.options = [option or "" for option in data.get(f"options{suffix}") or []]
            if not wording.options:
                wording.accepted = list(data.get(f"accepted{suffix}") or ())
                wording.reference = data.get(f"reference{suffix}") or ""
                wording.points = list(data.get(f"points{suffix}") or ())
        for note in kind.notes:
            setattr(wording, note.attribute, data.get(note.name + suffix) or "")
        return wording


class Side(NamedTuple):
    """A wording with its language. `suffix` ends its field names: "" or "_en"."""

    suffix: str
    language: str
    wording: Wording


@dataclass(slots=True)
class SourceInfo:
    id: str = ""
    kind: str = ""
    passage: str = ""
    url: str = ""
    licence: str = ""
    credit: str = ""


@dataclass(slots=True)
class Record:
    """Absent text is "" here and null in `as_dict`. `language` is that of `native`."""

    id: str = ""
    country: str = ""
    continent: str = ""
    language: str = ""
    native: Wording = field(default_factory=Wording)
    english: Wording = field(default_factory=Wording)
    answer_index: int | None = None
    tags: dict[str, str] = field(default_factory=dict)
    image: str = ""
    source: SourceInfo | None = None
    kind: Kind = MULTIPLE_CHOICE
    # Of a kind that has no key, this is `CHOICE` and means nothing.
    format: Format = CHOICE
    # Only on a translation. Its one wording is `native`, even if that is English.
    original_id: str = ""
    # What an imported row brought: its own id, and its other cells by header. Neither is reviewed.
    external_id: str = field(default="", compare=False)
    extra: dict[str, str] = field(default_factory=dict, compare=False)
    # Only in an export: a hash of the item as it was then, by which an update finds a conflict.
    fingerprint: str = field(default="", compare=False)
    # Only on an exported translation, since two locales may share its language.
    translation_locale: str = field(default="", compare=False)

    @property
    def answer(self) -> str | None:
        index = self.answer_index
        return LETTERS[index] if index is not None and 0 <= index < len(LETTERS) else None

    @property
    def has_options(self) -> bool:
        return self.kind.has_key and self.format.has_options

    @property
    def notes(self) -> tuple[TextField, ...]:
        """The texts that go with what is asked, in each language. Whoever answers sees none of them."""
        return self.format.key_texts + self.kind.notes

    @property
    def texts(self) -> tuple[TextField, ...]:
        return (self.kind.asked, *self.notes)

    @property
    def written(self) -> tuple[str, ...]:
        """The fields that its author writes, apart from the tags."""
        if not self.format.key_texts:
            return self.kind.written
        return tuple(text.name + suffix for suffix in ("", "_en") for text in self.texts)

    @property
    def passage(self) -> str:
        return self.source.passage if self.source else ""

    def copy(self) -> "Record":
        """One whose words and tags can be changed. `deepcopy` would be a third of a retagging's time."""
        native, english = self.native.copy(), self.english.copy()
        return replace(self, native=native, english=english, tags=dict(self.tags), extra=dict(self.extra))

    def sides(self) -> list[Side]:
        """The languages in which something is written, native first."""
        both = (Side("", self.language, self.native), Side("_en", ENGLISH, self.english))
        return [side for side in both if side.wording]

    def as_dict(self) -> dict[str, Any]:
        source, kind = self.source, self.kind
        data: dict[str, Any] = {
            "id": self.id or None,
            "external_id": self.external_id or None,
            **({"original_id": self.original_id} if self.original_id else {}),
            **kind.mark,
            **self.format.mark,
            "country": self.country or None,
            "continent": self.continent or None,
            "language": self.language or None,
            "modality": "image" if self.image else "text",
            **{axis: self.tags.get(axis) or None for axis in kind.axes},
            **self.native.as_dict("", kind, self.format),
            **self.english.as_dict("_en", kind, self.format),
            **({"answer": self.answer, "answer_index": self.answer_index} if kind.has_key else {}),
            "image": self.image or None,
            "source": {name: getattr(source, name) or None for name in SOURCE_FIELDS} if source else None,
        }
        if others := {axis: code for axis, code in sorted(self.tags.items()) if axis not in kind.axes}:
            data["tags"] = others
        if self.extra:
            data["extra"] = dict(sorted(self.extra.items()))
        if self.translation_locale:
            data[TRANSLATION_LOCALE] = self.translation_locale
        if self.fingerprint:
            data[FINGERPRINT] = self.fingerprint
        return data

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Record":
        """The inverse of `as_dict`, for data whose types are already known to be right."""
        source, kind = data.get("source"), kind_of(data)
        tags = {**(data.get("tags") or {}), **{axis: data.get(axis) for axis in kind.axes}}
        return cls(
            id=data.get("id") or "",
            country=data.get("country") or "",
            continent=data.get("continent") or "",
            language=data.get("language") or "",
            native=Wording.from_dict(data, "", kind),
            english=Wording.from_dict(data, "_en", kind),
            answer_index=data.get("answer_index") if kind.has_key else None,
            tags={axis: code for axis, code in tags.items() if code},
            image=data.get("image") or "",
            source=SourceInfo(*(source.get(name) or "" for name in SOURCE_FIELDS)) if source else None,
            kind=kind,
            format=format_of(data),
            original_id=data.get("original_id") or "",
            external_id=data.get("external_id") or "",
            extra=dict(data.get("extra") or {}),
        )
