"""The format of each row, and the key of those that are not multiple choice."""

import re
from collections import Counter
from collections.abc import Sequence

from annotation.checks import Finding
from annotation.core.answer_formats import CHOICE, FALSE, LONG_ANSWER, SHORT_ANSWER, TRUE, TRUE_FALSE, Format
from annotation.core.records import ENGLISH, Record, Wording, entries, nfc
from annotation.files.errors import excerpt
from annotation.files.layout.format_names import TYPED, format_named
from annotation.files.layout.headings import Heading
from annotation.files.layout.keys import bare_label
from annotation.files.layout.list_cells import parse_entries
from annotation.files.layout.option_columns import SLIPS
from annotation.files.layout.option_groups import most
from annotation.files.layout.options import RowOptions
from annotation.files.layout.roles import FURTHER, KEY_ROLES, OPTION_ROLES, Layout, split_role
from annotation.files.layout.truth_values import are_truth_words, put_true_first, truth_of
from annotation.files.layout.typed_columns import are_labels
from annotation.files.rows import ReadOptions
from annotation.files.tables import Line, filled

# In characters. Longer answers could never be matched.
LONGEST_SHORT_ANSWER = 100
_BULLET = re.compile(r"\A(?:[-*•·–]|\(?\d{1,2}[.)])\s+")
_OF_FIELD = {text.name: format for format in (SHORT_ANSWER, LONG_ANSWER) for text in format.key_texts}
_LETTERS, _NUMBERS = {"a": TRUE, "b": FALSE}, {"answer_index": "01", "answer_number": "12"}


class RowFormats:
    """`sides` holds each language's options, row by row. An export's cells mean just what they say."""

    def __init__(
        self,
        layout: Layout,
        headings: Sequence[Heading],
        lines: Sequence[Line],
        sides: Sequence[Sequence[RowOptions]],
        options: ReadOptions,
        *,
        is_export: bool,
        is_keyed: bool,
    ) -> None:
        self._layout, self._lines, self._sides, self._options = layout, lines, sides, options
        self._is_export, self._is_keyed = is_export, is_keyed
        self._keys, self._stated = layout.columns(*KEY_ROLES), layout.columns("format")
        self._offered = layout.with_further(*OPTION_ROLES)
        self._answer_sides = _answer_sides(layout, headings)
        roles = (
            (column, role, split_role(role)[0].removesuffix("_en"))
            for column, role in enumerate(layout.roles)
        )
        self._typed = [
            (column, field, role.removeprefix(field)) for column, role, field in roles if field in TYPED
        ]
        self.formats = self._formats() if layout.kind.has_key else [CHOICE] * len(lines)

    def _formats(self) -> list[Format]:
        found = list(map(self._shown, range(len(self._lines))))
        answers = {at: self._answer(at) for at, format in enumerate(found) if not format}
        written = filled(answers.values())
        is_all = not self._offered
        # Among rows with options, a rare one without has rather lost them.
        is_meant = is_all or len(written) > max(1, SLIPS * len(found))
        usual: Format = CHOICE
        are_truths = most(self._truth(cell) is not None for cell in written)
        if are_truths:
            # Any other answer is then a slip, unless other rows show that the sheet has short answers.
            usual = SHORT_ANSWER if SHORT_ANSWER in found else TRUE_FALSE
        elif written and is_meant and not are_labels(written):
            usual = (
                LONG_ANSWER if most(len(cell) > LONGEST_SHORT_ANSWER for cell in written) else SHORT_ANSWER
            )
        elif is_all and not written:
            known = Counter(filter(None, found)).most_common(1)
            usual = (
                known[0][0] if known else next((_OF_FIELD[field] for _at, field, _end in self._typed), CHOICE)
            )
        for at, cell in answers.items():
            is_statement = self._truth(cell, certain=not are_truths) is not None and self._allows(TRUE_FALSE)
            format = TRUE_FALSE if is_statement else usual
            is_taken = is_all or (cell and self._allows(format))
            found[at] = format if is_taken and not self._is_export else CHOICE
        return [format or CHOICE for format in found]

    def _shown(self, at: int) -> Format | None:
        """None where only its answer can tell."""
        cells = self._lines[at].cells
        if self._stated and (stated := format_named(cells[self._stated[0]].strip())):
            return stated
        if offered := [side[at].texts for side in self._sides if any(side[at].texts)]:
            # A stored item, and so its translation, has a format already.
            is_new = not (self._is_export or self._options.update or self._options.translations)
            are_words = is_new and all(are_truth_words(texts, self._options.truth_words) for texts in offered)
            return TRUE_FALSE if are_words and self._allows(TRUE_FALSE) else CHOICE
        written = {_OF_FIELD[field] for column, field, _suffix in self._typed if cells[column].strip()}
        return next((format for format in (SHORT_ANSWER, LONG_ANSWER) if format in written), None)

    def _allows(self, format: Format) -> bool:
        return not self._options.formats or format.code in self._options.formats

    def _answer(self, at: int) -> str:
        return next(iter(filled(self._lines[at].cells[column] for column in self._keys)), "").strip()

    def _truth(self, cell: str, certain: bool = False) -> int | None:
        return truth_of(cell, self._options.truth_words, certain=certain)

    def names_an_option(self, at: int) -> bool:
        """Whether the row's key is read as that of any question with options."""
        if (format := self.formats[at]) is CHOICE or not format.has_options:
            return format is CHOICE
        cell = self._answer(at)
        is_word = self._truth(cell) is not None and not any(cell in side[at].texts for side in self._sides)
        return any(any(side[at].texts) for side in self._sides) and not is_word

    def lines_for_keys(self) -> list[Line]:
        """The other rows' answers, such as 3, must not decide what the keys count from."""
        return [
            line
            if self.names_an_option(at)
            else Line(
                line.number, ["" if column in self._keys else cell for column, cell in enumerate(line.cells)]
            )
            for at, line in enumerate(self._lines)
        ]

    def fill(self, at: int, record: Record, wordings: dict[str, Wording]) -> list[int]:
        """Writes the typed keys. Returns the columns that this row's format has no place for."""
        format, cells = self.formats[at], self._lines[at].cells
        record.format = format
        if format is CHOICE and not self._typed:
            return []
        own = [each for each in self._typed if _OF_FIELD[each[1]] is format]
        spare = [each[0] for each in self._typed if each not in own]
        for wording in wordings.values() if not format.shuffles else ():
            wording.options = filled(wording.options) if format.has_options else []
        if not format.has_options:
            spare += self._offered
            asked = next((suffix for suffix, wording in wordings.items() if wording.question), "")
            answers = [(column, "", self._answer_sides.get(column, asked)) for column in self._keys]
            # The answer leads its aliases, but yields to a reference answer.
            own = answers + own if format is SHORT_ANSWER else own + answers
        for column, field, suffix in (each for each in own if cells[each[0]].strip()):
            if not self._write(
                wordings[suffix], field or format.key_texts[0].name, cells[column], bool(field)
            ):
                spare.append(column)
        return [column for column in spare if cells[column].strip()]

    def _write(self, wording: Wording, field: str, cell: str, is_named: bool) -> bool:
        """False if there is no room. Under a mere "answer", a semicolon may join two parts of one."""
        if field == "reference":
            is_free = not wording.reference
            wording.reference = wording.reference or nfc(cell)
            return is_free
        listed = (
            parse_entries(cell) if self._is_keyed or (cell[1:2] in "'\"{" and not self._is_export) else []
        )
        texts = [" ".join(entries(text)) for text in listed] or entries(cell)
        if not (listed or self._is_export):
            marks = "|;；؛" if is_named else "|"
            parts = (texts[0].split(mark) for mark in marks if len(texts) == 1)
            texts = next((each for each in parts if len(filled(each)) == len(each) > 1), texts)
            texts = [_BULLET.sub("", text.strip()) if field == "points" else text.strip() for text in texts]
        setattr(wording, field, list(dict.fromkeys([*getattr(wording, field), *map(nfc, filled(texts))])))
        return True

    def settle_truth(self, at: int, record: Record, further: Sequence[Wording]) -> list[Finding]:
        """Call once the keys that name an option are read."""
        if not record.format.supplies_options:
            return []
        if not put_true_first(record, further, self._options.truth_words):
            return [Finding("answer-mismatch", "answer", "truth-orders-differ")]
        if self.names_an_option(at):
            return []
        cells = self._lines[at].cells
        keys = {
            self._key(column, cells[column]): cells[column] for column in self._keys if cells[column].strip()
        }
        if len(keys) > 1 or None in keys:
            answers = excerpt(", ".join(keys.values()))
            return [Finding("answer-missing", "answer", "names-no-truth", {"answer": answers})]
        record.answer_index = next(iter(keys), None)
        return []

    def _key(self, column: int, cell: str) -> int | None:
        """Unless its header says that it is a position, 1 is true, as everywhere else."""
        label, numbers = bare_label(cell), _NUMBERS.get(self._layout.roles[column], "10")
        by_label = _LETTERS | dict(zip(numbers, (TRUE, FALSE), strict=True))
        return by_label.get(label, self._truth(cell))


def _answer_sides(layout: Layout, headings: Sequence[Heading]) -> dict[int, str]:
    """The suffix of each answer column that shows its language. The others follow their row's question."""
    suffixes = ["", "_en", *layout.further]
    asked = {column: suffix for suffix in suffixes for column in layout.asking(suffix)}
    sides = {}
    for column in layout.columns(*KEY_ROLES):
        if language := headings[column].language:
            further = FURTHER + language
            sides[column] = "_en" if language == ENGLISH else further if further in suffixes else ""
    bare = [column for column in layout.columns(*KEY_ROLES) if column not in sides]
    left = [asked[column] for column in sorted(asked) if asked[column] not in sides.values()]
    return sides | (dict(zip(bare, left, strict=True)) if len(bare) == len(left) else {})
