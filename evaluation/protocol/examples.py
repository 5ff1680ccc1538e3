"""Choosing the solved questions that come before the one that is asked."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotation.checks.duplicates import compare
from annotation.checks.signatures import Signature, signature
from annotation.core.answer_formats import Format
from annotation.core.records import Record, Wording
from evaluation.providers import Fatal


class TooFewExamples(Fatal):
    pass


class Example(NamedTuple):
    record: Record
    signature: Signature
    wording: Wording


class Examples:
    """A question gets the first of its language and format that give nothing away, in an order by hash."""

    def __init__(self, dev: Iterable[Record], shots: int) -> None:
        self.shots = shots
        self._shelves: dict[tuple[str, Format], list[Example]] = defaultdict(list)
        # A prompt has one picture at most, which is the asked question's.
        usable = (record for record in dev if not record.image)
        for record in sorted(usable, key=_draw):
            signed = signature(record)
            for language, wording in {side.language: side.wording for side in record.sides()[::-1]}.items():
                self._shelves[language, record.format].append(Example(record, signed, wording))

    def before(self, record: Record, language: str) -> list[Example]:
        signed = signature(record)
        shelf = self._shelves[language, record.format]
        fair = (each for each in shelf if not _gives_away(each, record, signed))
        chosen = list(islice(fair, self.shots))
        if len(chosen) < self.shots:
            message = _(
                "The dev split has too few text questions in the language “%(language)s”: "
                "item %(item)s can get %(found)d of %(shots)d examples. They must have its format. "
                "Ask for fewer, or freeze a release with a larger dev split."
            )
            raise TooFewExamples(
                message % {"language": language, "item": record.id, "found": len(chosen), "shots": self.shots}
            )
        return chosen


def _draw(record: Record) -> bytes:
    return hashlib.sha256(f"shot {_family(record)}".encode()).digest()


def _family(record: Record) -> str:
    return record.original_id or record.id


def _gives_away(example: Example, record: Record, signed: Signature) -> bool:
    """It is the question itself, a translation, on the same passage, or worded alike in any language."""
    questions = {side.question for side in signed.prints}
    return (
        _family(example.record) == _family(record)
        or (bool(record.passage) and example.record.passage == record.passage)
        or any(side.question in questions for side in example.signature.prints)
        or compare(example.signature, signed) is not None
    )
