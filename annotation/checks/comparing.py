"""Checking a translation against its original, whatever the two languages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from annotation.checks import numbers, scripts, structure
from annotation.checks.fields import Prepared, pairs_of, versions_of
from annotation.checks.findings import Finding
from annotation.checks.glossary import AgreedTerm, unused_terms
from annotation.checks.registry import check_record
from annotation.checks.rules import DEFAULT_RULES, Rules
from annotation.core.language_tags import base_language
from annotation.core.records import ENGLISH, Record

# Only the original's author can mend these.
INHERITED = ("no-picture", "answer-missing")


def check_translation(
    record: Record,
    original: Record,
    terms: Sequence[AgreedTerm] = (),
    passage_in_question: bool = False,
) -> list[Finding]:
    """The checks of any item, and those that compare it with each language of its original."""
    originals = versions_of(original)
    count = max((len(each.options) for each in originals), default=0)
    own = check_record(record, Rules(option_count=count, passage_in_question=passage_in_question))
    compared = [
        Prepared(record, DEFAULT_RULES, [ours, theirs], pairs_of(record, ours, theirs))
        for ours in versions_of(record)[:1]
        for theirs in originals
    ]
    # What both of the original's languages show is said once.
    copied = {(f.code, f.field): f for item in compared for f in _copied(item)}
    unused = {(f.field, f.params["agreed"]): f for item in compared for f in unused_terms(item, terms)}
    # `untranslated` says the same of a copied line as `wrong-script`, and more exactly.
    own = [f for f in own if not (f.code == "wrong-script" and ("untranslated", f.field) in copied)]
    own = [f for f in own if f.code not in INHERITED]
    findings = [*own, *_changed_numbers(compared), *copied.values(), *unused.values()]
    wanted = max((len(side.wording.points) for side in original.sides()), default=0)
    if record.native.points and len(record.native.points) != wanted:
        findings.append(Finding("empty-field", "points", "unequal-points"))
    return sorted(findings, key=lambda finding: not finding.is_error)


def _copied(item: Prepared) -> Iterator[Finding]:
    if any(structure.answer_mismatch(item)):
        yield Finding("answer-mismatch", "answer", "options-reordered")
    # Two countries' forms of one language may well agree on a line.
    if len({base_language(version.language) for version in item.versions}) == 2:
        yield from scripts.untranslated(item)


def _changed_numbers(compared: list[Prepared]) -> list[Finding]:
    """A line that agrees with either of the original's languages is right: each may use its own calendar."""
    each = [{finding.field: finding for finding in _numbers(item)} for item in compared]
    return [found for field, found in (each[-1] if each else {}).items() if all(field in one for one in each)]


def _numbers(item: Prepared) -> Iterator[Finding]:
    own, other = (base_language(version.language) for version in item.versions)
    for ours, theirs in item.pairs:
        if own == ENGLISH:
            found, names = (
                numbers.mismatch(ours.field, theirs.folded, ours.folded, other),
                ("original", "here"),
            )
        else:
            found = numbers.mismatch(ours.field, ours.folded, theirs.folded, own, other)
            names = ("here", "original")
        if found and found.message_id == "number-mismatch":
            quoted = dict(zip(names, (found.params["native"], found.params["english"]), strict=True))
            yield replace(found, message_id="number-changed", params=quoted)
        elif found:
            yield found
