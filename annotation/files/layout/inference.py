"""What columns hold, judged by their cells, for headers that are unknown or absent."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from statistics import fmean

from annotation.files import limits
from annotation.files.layout import labels
from annotation.files.layout.headings import Heading
from annotation.files.layout.keys import bare_label, key_fit
from annotation.files.layout.list_cells import is_list, parse_cell, usual_separator
from annotation.files.layout.option_groups import most
from annotation.files.layout.options import RowOptions, without_labels
from annotation.files.layout.question_cells import split_question
from annotation.files.tables import Line, column_of, filled

GOOD_FIT = 0.6
# An empty column is the English one beside French, and the other one beside English.
UNWRITTEN_ENGLISHNESS = 0.08
MOST_INFERRED_OPTIONS = 10
_ASKING = re.compile(r"[?？؟፧]|___|[（(]\s*[)）]")
_QUANTITY = re.compile(r"\s*\d[\d.,:]*\s?\S{0,8}\s*")
_CODE = re.compile(r"[\w.:/#-]+", re.ASCII)
_NO_WORD = re.compile(r"[\d_]|-.*-")
_COUNTED = re.compile(r"[^\W\d]+\.? (no\.? ?|number |#)?\d+", re.IGNORECASE)
_ENGLISH = re.compile(r"the|of|wh(ich|at|o|ere|en|y)|how|is|are|does|did|and|this|that|from|with|for")


def asks(text: str) -> bool:
    return _ASKING.search(text) is not None


class SampledRows:
    """Some rows of a table, by column."""

    def __init__(self, lines: Sequence[Line], width: int) -> None:
        self.columns = [
            [cell[: limits.MAX_QUESTION_LENGTH] for cell in column_of(lines, column)]
            for column in range(width)
        ]
        self.filled = [filled(cells) for cells in self.columns]
        self.rows = len(lines)
        # The columns of questions that were found to hold their own options.
        self.options_inside: list[int] = []

    def share(self, column: int, pattern: re.Pattern[str]) -> float:
        cells = self.filled[column]
        return sum(1 for cell in cells if pattern.search(cell)) / (self.rows or 1)

    def holds_lists(self, column: int) -> bool:
        cells = self.filled[column][:20]
        return sum(map(is_list, cells)) * 2 > len(cells)

    def holds_plain_lists(self, column: int) -> bool:
        cells = self.filled[column]
        separator = usual_separator(cells)
        return sum(separator in cell for cell in cells) * 2 > len(cells)

    def holds_numbers(self, column: int) -> bool:
        cells = self.filled[column]
        return sum(bare_label(cell).isdecimal() for cell in cells) * 2 > len(cells)

    def holds_codes(self, column: int, numbered: bool = False) -> bool:
        """Identifiers, such as "7B1", "dance-thai-khon", and "Question 1" over "Question 2"."""
        cells = [cell.strip() for cell in self.filled[column]]
        if len(cells) > 1 and all(map(_COUNTED.fullmatch, cells)):
            return True
        is_made_up = all(map(_NO_WORD.search, cells))
        return bool(cells) and all(map(_CODE.fullmatch, cells)) and (is_made_up or not numbered)

    def holds_prose(self, column: int) -> bool:
        cells = self.filled[column][:20]
        return most(" " in cell.strip() or (len(cell) > 5 and not cell.isascii()) for cell in cells)

    def counts_rows(self, column: int) -> bool:
        cells = [cell.strip()[:9] for cell in self.filled[column]]
        numbered = len(cells) > 2 and all(map(str.isdecimal, cells))
        return numbered and all(int(above) + 1 == int(cell) for above, cell in pairwise(cells))

    def list_rank(self, column: int) -> tuple[int, int, int]:
        """Of several lists, the options are those that mark just one as right, and that differ."""
        rows = self.options([column])
        single = [row for row in rows if len(row.flagged) == 1]
        return len(single), sum(len(row.texts) for row in single), sum(map(_differ, rows))

    def question_score(self, column: int) -> float:
        """0 for a column that cannot be the questions; above 1 if most of its cells ask something."""
        cells = self.filled[column]
        if len(cells) * 2 < max(self.rows, 1) or self.holds_lists(column) or self.holds_codes(column, True):
            return 0
        if len(set(cells)) * 3 <= len(cells) and not self.share(column, _ASKING):
            return 0
        letters = fmean(sum(1 + (char > "\u2e7f") for char in cell[:200] if char.isalpha()) for cell in cells)
        return 0 if letters < 5 else 2 * self.share(column, _ASKING) + min(letters, 40) / 50

    def englishness(self, column: int) -> float:
        """The share of common English words, and up to 0.05 for being in ASCII letters."""
        text = " ".join(cell[:200] for cell in self.filled[column]).lower()
        found, letters = re.findall(r"\w+", text), [char for char in text if char.isalpha()]
        if not letters:
            return UNWRITTEN_ENGLISHNESS
        return (
            sum(1 for word in found if _ENGLISH.fullmatch(word)) / len(found)
            + fmean(map(str.isascii, letters)) / 20
        )

    def options(self, columns: Sequence[int], given: Sequence[str] = ()) -> list[RowOptions]:
        if columns[0] in self.options_inside:
            rows = [(split_question(cell) or ("", RowOptions([])))[1] for cell in self.columns[columns[0]]]
        elif len(columns) == 1:
            separator = usual_separator(self.filled[columns[0]])
            rows = [parse_cell(cell, separator) for cell in self.columns[columns[0]]]
        else:
            rows = [
                RowOptions(list(row), given)
                for row in zip(*(self.columns[at] for at in columns), strict=True)
            ]
        return [without_labels(row) or row for row in rows]

    def fit(self, key: int, options: Sequence[RowOptions]) -> float:
        """Numbers fit a little less than letters: an option of 1, 2 or 3 would fit as a key."""
        return key_fit(self.columns[key], options) * (0.9 if self.holds_numbers(key) else 1)


def _differ(options: RowOptions) -> bool:
    texts = filled(options.texts)
    return len(set(texts)) == len(texts) > 1


def best_question(sample: SampledRows, columns: Sequence[int]) -> int | None:
    """The first column that reads like questions, about as much as any does."""
    scores = {column: sample.question_score(column) for column in columns}
    best = max(scores.values(), default=0)
    return next((column for column, score in scores.items() if score > 0 and score >= best * 0.6), None)


def find_block(
    sample: SampledRows, free: Sequence[int], question: int, keys: Sequence[int] = ()
) -> dict[int, Heading]:
    """The options that follow a question, and their key, if some column bears them out."""
    free = [column for column in free if sample.filled[column] and column != question]
    after = [column for column in free if column > question]
    if lists := [column for column in after + free if sample.holds_lists(column)]:
        best = max(lists, key=sample.list_rank)
        key = find_key(sample, [*keys, *after[:4], *free], [best])
        if key is not None:
            return {best: Heading("options"), key: Heading("answer")}
        is_marked = most(row.flagged for row in sample.options([best]))
        return {best: Heading("options")} if is_marked or sample.share(question, _ASKING) > 0.5 else {}
    after = list(takewhile(lambda column: sample.share(column, _ASKING) <= 0.5, after))
    before = [column for column in free if column < question and not sample.counts_rows(column)]
    candidates = []
    for key in [*keys, *before[-2:], *after[: MOST_INFERRED_OPTIONS + 1]]:
        run = _without_settings(sample, _run(after, key))
        is_cell = len(run) == 1 and sample.holds_plain_lists(run[0])
        if is_cell or (1 < len(run) <= MOST_INFERRED_OPTIONS and most(map(_differ, sample.options(run)))):
            # Of numbers that fit alike, the last is the key. Of others the first is: the rest repeat it.
            order = key if sample.holds_numbers(key) else -key
            candidates.append((round(sample.fit(key, sample.options(run)), 1), order, key, run))
    fit, _order, key, run = max(candidates, default=(0, 0, 0, []))
    if fit < GOOD_FIT:
        return {}
    if len(run) < 2:
        return {run[0]: Heading("options"), key: Heading("answer")}
    return {key: Heading("answer")} | {
        column: Heading("option", labels.LATIN[at]) for at, column in enumerate(run)
    }


def _run(after: Sequence[int], key: int) -> list[int]:
    """The columns between the question and the key or, if there are none, the unbroken run after the key."""
    if between := [column for column in after if column < key]:
        return between
    rest = [column for column in after if column != key]
    return [column for at, column in enumerate(rest) if column == rest[0] + at]


def _without_settings(sample: SampledRows, run: list[int]) -> list[int]:
    """Beside options in words, a column of nothing but figures is a time limit, a score or the like."""
    figures = [column for column in run if all(map(_QUANTITY.fullmatch, sample.filled[column]))]
    rest = [column for column in run if column not in figures]
    in_words = len(rest) > 1 and not most(
        _QUANTITY.fullmatch(cell) for at in rest for cell in sample.filled[at]
    )
    if in_words and sample.rows > 1:
        return rest
    # Among figures, it is one that is the same on every row.
    is_fixed = len(run) > 2 and run[-1] in figures and _repeats_alone(sample, run, most_values=1)
    return run[:-1] if is_fixed else run


def _repeats_alone(sample: SampledRows, run: Sequence[int], most_values: int) -> bool:
    """Whether the last column has so few different cells, and each of the others has more."""
    *others, last = (len(set(sample.filled[column])) for column in run)
    return (
        sample.rows > 2 and len(sample.filled[run[-1]]) == sample.rows and last <= most_values < min(others)
    )


def is_doubtful_option(sample: SampledRows, run: Sequence[int], key: int) -> bool:
    """A last column that repeats itself and is never right may be a topic, or "None of these"."""
    if len(run) < 3 or not _repeats_alone(sample, run, sample.rows // 3):
        return False
    return sample.fit(key, sample.options(run[:-1])) >= sample.fit(key, sample.options(run))


def find_key(sample: SampledRows, candidates: Sequence[int], option_columns: Sequence[int]) -> int | None:
    """A column of numbers must lie beside the options: further off it may as well be marks or levels."""
    options = sample.options(option_columns)
    fits = {
        column: sample.fit(column, options)
        for column in candidates
        if column not in option_columns
        and (column == option_columns[-1] + 1 or not all(map(str.isdecimal, sample.filled[column])))
    }
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best is not None and fits[best] >= GOOD_FIT else None
