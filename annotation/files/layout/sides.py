"""Which columns are in English, which in the item's own language, and which in further ones."""

from collections.abc import Sequence

from annotation.checks.translation import gettext as _
from annotation.core.language_tags import base_language
from annotation.core.records import ENGLISH
from annotation.files.layout import labels
from annotation.files.layout.headings import NATIVE, Heading
from annotation.files.layout.inference import SampledRows
from annotation.files.layout.roles import FURTHER
from annotation.files.tables import column_letter

CLEAR_LEAD = 0.02
_ALPHABETS = [{"0", *labels.DIGITS}, *map(set, labels.ALPHABETS)]


def fields(headings: Sequence[Heading], *wanted: str) -> list[int]:
    return [column for column, heading in enumerate(headings) if heading.field in wanted]


def option_sets(headings: Sequence[Heading]) -> list[list[int]]:
    """The columns that together hold one language's options. A label seen twice starts another set."""
    sets: list[list[int]] = []
    for column in fields(headings, "option"):
        heading = headings[column]
        for members in sets:
            seen = {headings[member].label for member in members}
            same_kind = any(seen | {heading.label} <= alphabet for alphabet in _ALPHABETS)
            if heading.label not in seen and same_kind and headings[members[0]].language == heading.language:
                members.append(column)
                break
        else:
            sets.append([column])
    return sorted([*sets, *([column] for column in fields(headings, "options"))])


def question_sides(
    headings: Sequence[Heading], headers: Sequence[str], sample: SampledRows, language: str
) -> tuple[dict[int, str], str]:
    """Each question column's suffix, and the doubt if there is one."""

    def englishness(column: int) -> float:
        # The header decides where the cells cannot, as when nothing has been translated yet.
        return sample.englishness(column) + 1.5 * CLEAR_LEAD * ("question" in headers[column].lower())

    questions = fields(headings, "question")
    english = [column for column in questions if headings[column].language == ENGLISH]
    others = [column for column in questions if column not in english]
    if not english and len(others) > 1:
        untagged = [column for column in others if not headings[column].language]
        best = max(untagged, key=englishness, default=None)
        rest = [column for column in others if column != best]
        if best is not None and englishness(best) - max(map(englishness, rest)) >= CLEAR_LEAD:
            english, others = [best], rest
    if chosen := [
        column for column in others if language and headings[column].language == base_language(language)
    ]:
        others = chosen
    others.sort(key=lambda column: headings[column].language not in ("", NATIVE))
    sides = dict.fromkeys(english[:1], "_en") | dict.fromkeys(others[:1], "")
    languages = [headings[column].language for column in others]
    if len(english) < 2 and len(set(languages)) == len(others) and not {"", NATIVE} & {*languages[1:]}:
        return sides | {column: FURTHER + headings[column].language for column in others[1:]}, ""
    doubt = _(
        "Columns %(columns)s all hold items, and their headers do not tell their languages apart. "
        "Put the language in each header, as in “question (English)”. "
        "If they are separate tables, move each to a sheet of its own."
    )
    return sides, doubt % {"columns": ", ".join(map(column_letter, questions))}


def assign_sides(
    groups: Sequence[Sequence[int]], headings: Sequence[Heading], questions: dict[int, str]
) -> list[str | None]:
    """A suffix for each group of columns of one kind, or None for a language that is not read."""
    tagged = [_by_tag(headings[group[0]].language, headings, questions) for group in groups]
    every = fields(headings, "question")
    starts = [group[0] for group in option_sets(headings)]
    in_blocks = len(every) > 1 and any(every[0] < start < every[1] for start in starts)
    # With one group a question, they keep their questions' order, whatever the layout.
    in_blocks = in_blocks and len(groups) != len(every)
    waiting = [questions.get(column) for column in every if not headings[column].language]
    waiting = waiting or [side for _column, side in sorted(questions.items()) if side not in tagged]
    sides = []
    for group, side in zip(groups, tagged, strict=True):
        if headings[group[0]].language:
            sides.append(side)
        elif in_blocks:
            sides.append(
                questions.get(max((column for column in every if column < group[0]), default=every[0]))
            )
        else:
            sides.append(waiting.pop(0) if waiting else questions[min(questions)])
    return sides


def side_by_cells(column: int, questions: dict[int, str], sample: SampledRows) -> str | None:
    """For a note that is written once beside two languages: the side that it clearly reads like, if any."""
    if len(questions) != 2 or not all(sample.filled[at] for at in (column, *questions)):
        return None
    english, other = (sample.englishness(at) for at in sorted(questions, key=lambda at: not questions[at]))
    own = sample.englishness(column)
    if english - other < 2 * CLEAR_LEAD:
        return None
    return "_en" if own - other >= 2 * CLEAR_LEAD else "" if own - other < CLEAR_LEAD else None


def _by_tag(language: str, headings: Sequence[Heading], questions: dict[int, str]) -> str | None:
    if language == ENGLISH:
        return "_en"
    if FURTHER + language in questions.values():
        return FURTHER + language
    native = next((headings[column].language for column, side in questions.items() if not side), "")
    return "" if language and (native in ("", NATIVE) or language in (native, NATIVE)) else None
