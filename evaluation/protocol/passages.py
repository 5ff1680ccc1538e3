"""Noticing that a question points to a passage which a model would not be shown."""

from annotation.checks.fields import prepare
from annotation.checks.phrases import PASSAGE
from annotation.checks.rules import Rules
from annotation.checks.text import fold
from annotation.checks.writing import not_self_contained
from annotation.core.records import Record


def lacks_passage(record: Record, passage_in_question: bool) -> bool:
    """By the editor's own check. Its cues clear most questions, without the cost of preparing them."""
    if not any(PASSAGE.may_be_in(fold(side.wording.question), side.language) for side in record.sides()):
        return False
    findings = not_self_contained(prepare(record, Rules(passage_in_question=passage_in_question)))
    return any(each.message_id in ("needs-passage", "lacks-passage") for each in findings)
