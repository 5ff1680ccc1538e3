"""The slow work on each row, which is done outside any transaction: pictures, checks and signatures."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.checks import HANDFUL, Finding, Phrase, Rules, Signature, check_record, phrase, sign_all
from annotation.core.records import Record
from annotation.core.truth_words import supply_options
from annotation.files import Refusal, Row, merge_findings
from annotation.items.checking import rules_for
from annotation.models import Image, Item, Locale, Project
from annotation.models.projects import AXIS_CODE
from annotation.projects.terms import MAX_CODE, Vocabulary

_AXIS_CODE = re.compile(AXIS_CODE)
_SCRIPT = re.compile("(javascript|vbscript|data):", re.IGNORECASE)
DEFAULT_TAGS = ("question_type", "dance")


@dataclass(slots=True)
class Entry:
    """A row on its way to becoming an item."""

    row: Row
    locale: Locale
    digest: str
    signature: Signature
    image: Image | None
    findings: list[Finding]
    # Findings that cannot be worked out again from the stored item.
    file_findings: list[Finding]
    skipped: bool = False
    # The id of the stored item for which it was skipped.
    repeats: str = ""
    # Only on a translation: its original's record, and the entry or the stored item that holds it.
    translated: Record | None = None
    of: "Entry | None" = None
    original: Item | None = None
    # Once it is stored.
    item_id: int | None = None

    @property
    def record(self) -> Record:
        return self.row.record

    @property
    def has_errors(self) -> bool:
        return bool(self.findings) and any(finding.is_error for finding in self.findings)


def apply_defaults(row: Row, defaults: Mapping[str, str]) -> dict[str, str]:
    """Returns the tags that the row took."""
    tags = row.record.tags
    taken = {axis: defaults[axis] for axis in DEFAULT_TAGS if defaults.get(axis) and axis not in tags}
    tags.update(taken)
    for axis, text in tags.items():
        if len(text) > MAX_CODE or not _AXIS_CODE.fullmatch(axis):
            cause = _(
                "“%(axis)s” cannot be a tag here: a tag has a plain name and at most %(limit)d characters."
            )
            raise Refusal(row.place, cause % {"axis": axis, "limit": MAX_CODE})
    return taken


class Preparer:
    def __init__(self, project: Project, passage_in_question: bool) -> None:
        self.project, self.passage_in_question = project, passage_in_question
        self.rules: dict[int, Rules] = {}
        self.vocabulary = Vocabulary(project.pk)
        self.images: dict[bytes, Image] = {}

    def prepare(self, rows: Sequence[Row], locales: Sequence[Locale]) -> Iterator[Entry]:
        for start in range(0, len(rows), HANDFUL):
            some, homes = rows[start : start + HANDFUL], locales[start : start + HANDFUL]
            # Before a picture's name gives way to its hash.
            digests = [row_digest(row.record) for row in some]
            checked = list(map(self._check, some, homes))
            marks = sign_all([row.record for row in some])
            for row, locale, digest, mark, found in zip(some, homes, digests, marks, checked, strict=True):
                yield Entry(row, locale, digest, mark, *found)

    def _check(self, row: Row, locale: Locale) -> tuple[Image | None, list[Finding], list[Finding]]:
        """Returns its picture, all its findings, and those that came from the file."""
        record = row.record
        from_file = [finding for finding in row.findings if finding.code != "image-missing"]
        from_file += _refuse_script(record)
        image, unusable = self._picture(row)
        if image:
            record.image = f"images/{image.file_name}"
        if locale.pk not in self.rules:
            self.rules[locale.pk] = replace(
                rules_for(self.project, locale), passage_in_question=self.passage_in_question
            )
        supply_options(record, locale.truth_words)
        findings = [
            *merge_findings(from_file, check_record(record, self.rules[locale.pk])),
            *unusable,
            *self._unknown_terms(record),
        ]
        if any(finding.code == "answer-mismatch" for finding in from_file):
            # The finding names both candidates, and a person must choose.
            record.answer_index = None
        return image, findings, from_file

    def _unknown_terms(self, record: Record) -> Iterator[Finding]:
        for code, text in record.tags.items():
            axis = self.vocabulary.axes.get(code)
            if (
                axis
                and not axis.open
                and not ((term := self.vocabulary.meant(code, text)) and not term.retired)
            ):
                yield Finding("unknown-term", code, params={"text": text, "axis": axis.label})

    def _picture(self, row: Row) -> tuple[Image | None, list[Finding]]:
        if not row.record.image:
            return None, []
        # Loaded here, because the picture libraries are slow to start and many files have no pictures.
        from annotation.sources.images import store_image

        cause: str | Phrase = phrase("not-among-files")
        try:
            if row.picture:
                content = row.picture.read()
                key = hashlib.sha256(content).digest()
                if key not in self.images:
                    self.images[key] = store_image(content)
                return self.images[key], []
        except ValidationError as error:
            cause = " ".join(error.messages)
        except Refusal as refusal:
            cause = str(refusal)
        params = {"name": row.record.image, "cause": cause}
        return None, [Finding("image-missing", "image", "image-unusable", params)]


def _refuse_script(record: Record) -> list[Finding]:
    """Other text that is no web address goes with the credit, and so into releases. A script must not."""
    # Browsers pass over blanks and control characters in an address.
    if not (record.source and _SCRIPT.match(re.sub(r"[\x00-\x20]", "", record.source.url))):
        return []
    record.source = replace(record.source, url="")
    return [Finding("address-refused")]


def row_digest(record: Record) -> str:
    words = [text for side in (record.native, record.english) for text in (*side.lines, "\1")]
    sides = (record.native, record.english)
    words += [getattr(side, text.attribute) for side in sides for text in record.format.key_texts]
    content = "\0".join([*words, str(record.answer_index), record.image, record.passage])
    return hashlib.blake2b(content.encode(), digest_size=16).hexdigest()
