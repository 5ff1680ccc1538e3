"""How the key of a later revision relates to the one that was released."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from annotation.checks import fold
from annotation.core.records import normal_form
from annotation.models import Event, Rendition, State, Verb

FINAL_STOPS = ".।۔。"


@dataclass
class AskedRevision:
    """What a revision asks. Its question, its options and a typed key are by language."""

    pk: int
    created_at: datetime
    source: int | None
    key: int | None
    reviewed_id: int
    questions: dict[str, str] = field(default_factory=dict)
    options: dict[str, list[str]] = field(default_factory=dict)
    accepted: dict[str, list[str]] = field(default_factory=dict)
    points: dict[str, list[str]] = field(default_factory=dict)
    references: dict[str, str] = field(default_factory=dict)

    def answer(self, language: str) -> str:
        if self.key is None:
            return "; ".join(self.accepted[language] or self.points[language])
        return self.options[language][self.key]

    @property
    def typed_key(self) -> tuple[object, ...]:
        return self.accepted, self.points, self.references

    def has_key_of(self, released: "AskedRevision") -> bool:
        """Moving the right option changes no key, and nor does rewording it in only one of two languages."""
        shared = self.options.keys() & released.options.keys()
        if self.key is None:
            return not shared or any(self._grades_as(released, language) for language in shared)
        reworded = [language for language in shared if self.answer(language) != released.answer(language)]
        if any(self.answer(language) in released.options[language] for language in reworded):
            return False
        kept = (_plain(self.answer(language)) == _plain(released.answer(language)) for language in shared)
        return any(kept) if shared else self.key == released.key

    def _grades_as(self, released: "AskedRevision", language: str) -> bool:
        """One more accepted answer makes none of the released ones wrong."""
        was, now = ({*map(_plain, each.accepted[language])} for each in (released, self))
        made, asked = ({*map(_plain, each.points[language])} for each in (released, self))
        return was <= now and made == asked

    def key_among(self, released: "AskedRevision") -> int | None:
        """Its key as a position in `released`, if both ask the same question with the same options."""
        if self.key is None:
            return None
        if self.source != released.source or not released.questions.items() <= self.questions.items():
            return None
        was, now = (
            list(zip(*(each.options[language] for language in released.options), strict=True))
            for each in (released, self)
        )
        return was.index(now[self.key]) if sorted(was) == sorted(now) else None


def _plain(option: str) -> str:
    """Nothing looser than this: "Kathak" is not "Kathakali"."""
    return fold(option).rstrip(FINAL_STOPS)


@dataclass
class Story:
    """An item's revisions by id, and each approval with the revision that it approved. Oldest first."""

    versions: dict[int, AskedRevision] = field(default_factory=dict)
    approvals: list[tuple[datetime, AskedRevision]] = field(default_factory=list)

    def as_amended(self, version: AskedRevision) -> AskedRevision:
        """The last of its lineage, which asks the same and is spelled as later revisions are."""
        return [each for each in self.versions.values() if each.reviewed_id == version.reviewed_id][-1]

    def key_among(self, version: AskedRevision, released: AskedRevision) -> int | None:
        """`version`'s key as a position in `released`. A typo that was amended in either does not count."""
        return self.as_amended(version).key_among(self.as_amended(released))

    def confirms_key(self, version: AskedRevision, released: AskedRevision) -> bool:
        """Whether `version` asks the same question, with the very key that was released."""
        if released.key is not None:
            return self.key_among(version, released) == released.key
        now, was = self.as_amended(version), self.as_amended(released)
        return (now.source, now.questions, now.typed_key) == (was.source, was.questions, was.typed_key)


def approvals() -> QuerySet[Event]:
    """Withdrawing an erratum only gives an earlier approval back."""
    return Event.objects.filter(data__state=State.APPROVED.value).exclude(verb=Verb.ERRATUM_WITHDRAWN)


def stories(items: QuerySet[Any, Any] | list[int]) -> dict[int, Story]:
    """By item. `items` are their ids."""
    found: dict[int, Story] = defaultdict(Story)
    # Approvals first, so that each one's revision is among those that are read next.
    approved = list(approvals().filter(item__in=items).order_by("pk").values_list("item", "created_at"))
    columns = (
        f"revision__{name}" for name in ("item", "pk", "created_at", "source", "answer_index", "amends")
    )
    rows = Rendition.objects.filter(revision__item__in=items).order_by("revision", "pk")
    for item, pk, at, source, key, amends, language, question, options, *typed in rows.values_list(
        *columns, "language", "question", "options", "accepted", "points", "reference"
    ):
        version = found[item].versions.setdefault(pk, AskedRevision(pk, at, source, key, amends or pk))
        version.questions[language] = normal_form(question)
        version.options[language] = [normal_form(option) for option in options]
        version.accepted[language], version.points[language], version.references[language] = typed
    for item, at in approved:
        if sent := [version for version in found[item].versions.values() if version.created_at <= at]:
            found[item].approvals.append((at, sent[-1]))
    return found
