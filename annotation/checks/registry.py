"""Every check of a single item, in the order in which its findings are shown."""

from collections.abc import Callable, Iterator

from annotation.checks import (
    damage,
    encoding,
    glossary,
    numbers,
    positions,
    prompts,
    scripts,
    structure,
    writing,
)
from annotation.checks.fields import Prepared, prepare
from annotation.checks.findings import Finding
from annotation.checks.rules import DEFAULT_RULES, Rules
from annotation.core.kinds import MULTIPLE_CHOICE, OPEN_PROMPT, Kind
from annotation.core.records import Record

Check = Callable[[Prepared], Iterator[Finding]]

OF_ANY_TEXT: tuple[Check, ...] = (
    numbers.number_mismatch,
    scripts.untranslated,
    scripts.wrong_script,
    glossary.glossary,
    damage.spreadsheet_damage,
    encoding.mojibake,
)

CHECKS: dict[Kind, tuple[Check, ...]] = {
    MULTIPLE_CHOICE: (
        structure.format_allowed,
        structure.empty_field,
        structure.option_count,
        structure.answer_missing,
        structure.duplicate_options,
        structure.answer_mismatch,
        *OF_ANY_TEXT,
        writing.similar_options,
        writing.answer_in_question,
        writing.longest_option,
        positions.position_dependent,
        writing.not_self_contained,
    ),
    OPEN_PROMPT: (structure.empty_prompt, prompts.no_picture, prompts.half_translated, *OF_ANY_TEXT),
}


def check_record(record: Record, rules: Rules = DEFAULT_RULES) -> list[Finding]:
    """What is wrong with one item, errors first. Duplicates need other items: see `DuplicateIndex`."""
    item = prepare(record, rules)
    return [finding for check in CHECKS[record.kind] for finding in check(item)]
