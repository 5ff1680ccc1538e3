"""Which version of the guidelines a person has read, and what has changed since."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from django.shortcuts import get_object_or_404

from annotation import access
from annotation.core.diffs import diff
from annotation.models import Guideline, Step, StepRecord


@dataclass(frozen=True)
class Passage:
    """Changed lines, under the heading that they stand below. `pieces` are as in `annotation.core.diffs`."""

    heading: str
    pieces: list[tuple[str, str]]


def version_read(member: access.Member) -> int | None:
    read = StepRecord.objects.filter(
        project=member.project, user=member.user, step=Step.GUIDELINES, waived=False
    )
    version = read.values_list("detail", flat=True).first()
    return int(version) if version else None


def changes_since(member: access.Member, version: int) -> tuple[Guideline, list[Passage]]:
    """The current version, and how it differs from an earlier one."""
    old = get_object_or_404(member.project.guidelines, version=version).text.splitlines()
    current = member.project.guidelines.latest("version")
    new = current.text.splitlines()
    return current, [
        Passage(_heading(new[:start]), diff("\n".join(old[a:b]).strip(), "\n".join(new[start:end]).strip()))
        for tag, a, b, start, end in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal" and any(old[a:b] + new[start:end])
    ]


def _heading(lines_above: list[str]) -> str:
    return next((line.lstrip("# ") for line in reversed(lines_above) if line.startswith("#")), "")
