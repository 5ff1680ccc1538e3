"""What an import of a list is asked to do, and what it reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypedDict

from annotation.models import Locale, Project, User


class Cell(TypedDict):
    """`old` is None in a new row."""

    column: str
    old: str | None
    new: str


class Change(TypedDict):
    """`action` is "new" or "update"."""

    place: str
    action: str
    cells: list[Cell]


@dataclass(frozen=True)
class ListImport:
    actor: User
    project: Project
    what: str
    # For rows that name none.
    locale: Locale | None = None
    dry_run: bool = False
    link_seed: str = ""
    # By place, the cells that a preview showed. Nothing else is overwritten once that is confirmed.
    previewed: Mapping[str, list[Cell]] | None = None


@dataclass
class ListOutcome:
    dry_run: bool = False
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    changes: list[Change] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Username -> the secret of a new account's link. It is shown once and never stored.
    secrets: dict[str, str] = field(default_factory=dict)
