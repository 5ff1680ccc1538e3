"""All the findings of a stored item: the pure checks, its duplicates, and what its history adds."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from annotation import access
from annotation.checks import Finding, GlossaryEntry, Rules, check_record, check_translation, phrase
from annotation.checks.fields import letter
from annotation.core.records import Record
from annotation.families.glossary import terms_between
from annotation.families.originals import original_record
from annotation.files import merge_findings
from annotation.items import alignment
from annotation.items.duplicates import duplicate_findings
from annotation.models import Draft, Item, Locale, Project


def rules_for(project: Project, locale: Locale) -> Rules:
    glossary = tuple(GlossaryEntry(*pair) for pair in locale.glossary.values_list("english", "native"))
    return Rules(
        option_count=project.option_count,
        fewest_options=project.fewest_options,
        glossary=glossary,
        formats=tuple(project.formats),
        passage_in_question=project.passage_in_question,
    )


def check_words(project: Project, item: Item, record: Record) -> list[Finding]:
    if item.original:
        terms = terms_between(item.original.locale, item.locale)
        return check_translation(record, original_record(item), terms, project.passage_in_question)
    # What is begun may be finished, though the project takes no more of its format.
    return check_record(record, replace(rules_for(project, item.locale), formats=()))


def check_item(member: access.Member, item: Item, record: Record) -> list[Finding]:
    from_file = list(map(Finding.from_stored, item.draft.file_findings))
    findings = [
        *merge_findings(from_file, check_words(member.project, item, record)),
        *duplicate_findings(member, item, record),
        *_needs_a_look(item, record),
        *missing_picture(item),
    ]
    return sorted(findings, key=lambda finding: not finding.is_error)


def missing_picture(item: Item) -> list[Finding]:
    if not (item.source and item.source.missing_image):
        return []
    return [Finding("image-missing", "image", params={"name": item.source.missing_image})]


def with_reasons(
    findings: Iterable[Finding], draft: Draft | None = None, by: str | None = None
) -> list[dict[str, Any]]:
    """As they are stored. An error cannot be dismissed. `by` is whoever gave the draft's new reasons."""
    reasons, earlier = (draft.dismissals, draft.findings) if draft else ({}, [])
    givers = {(f["code"], f["reason"]): f.get("reason_by") for f in earlier}
    shown = []
    for finding in findings:
        reason = None if finding.is_error else reasons.get(finding.code)
        giver = {"reason_by": givers.get((finding.code, reason), by)} if reason else {}
        shown.append({**finding.as_stored(), "reason": reason, **giver})
    return shown


def standing_dismissals(draft: Draft, findings: list[Finding]) -> dict[str, str]:
    """A reason lasts while its warning does, and is never stretched over a warning that came later."""
    kept = {}
    for code, reason in draft.dismissals.items():
        now = [f for f in findings if f.code == code]
        excused = [
            _subject(Finding.from_stored(f))
            for f in draft.findings
            if (f["code"], f["reason"]) == (code, reason)
        ]
        if now and (not excused or all(_subject(finding) in excused for finding in now)):
            kept[code] = reason
    return kept


def _subject(finding: Finding) -> tuple[Any, ...]:
    """What makes a warning the same one, whatever its wording."""
    return finding.field, finding.message_id, finding.params


def _needs_a_look(item: Item, record: Record) -> Iterator[Finding]:
    for mark in alignment.marks(item.draft.alignment, record):
        name, _dot, position = mark.field.partition(".")
        option = {"letter": letter(int(position))} if position else {}
        part = phrase(f"{name.removesuffix('_en')}-label", **option)
        yield Finding("needs-a-look", mark.field, params={"part": part})
