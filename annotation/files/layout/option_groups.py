"""Where each option has a row: which rows are one question's, and in what order its options stand."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from annotation.checks.text import fold, skeleton
from annotation.files.layout import labels
from annotation.files.tables import Line, Table, column_of, filled

Group = list[Line]
LabelOf = Callable[[Line], str]


def most(answers: Iterable[object]) -> bool:
    counts = Counter(map(bool, answers))
    return counts[True] > counts[False]


def counts_questions(lines: Sequence[Line], column: int) -> bool:
    """A number that changes on every row counts the options instead."""
    return sum(1 for _run in groupby(filled(column_of(lines, column)))) * 2 <= len(lines)


def by_question(table: Table, lines: Sequence[Line], asked: list[int], telling: list[int]) -> list[Group]:
    """A row carries on from the one above if its question and its `telling` cells are blank or the same."""
    groups: list[Group] = []
    for line in lines:
        first = groups[-1][0].cells if groups and line.number not in table.pictures else None
        if first and all(_repeats(line.cells[at], first[at]) for at in (*asked, *telling)):
            groups[-1].append(line)
        else:
            groups.append([line])
    if most(not has_text(line, asked) for group in groups for line in group[1:]):
        # Where questions are written once, the same words again are another question.
        return parted(groups, lambda line, _first: has_text(line, asked))
    return groups


def parted(groups: list[Group], starts: Callable[[Line, Line], bool]) -> list[Group]:
    """`starts` is given a row and the first of its group."""
    parts: list[Group] = []
    for first, *later in groups:
        parts.append([first])
        for line in later:
            if starts(line, first):
                parts.append([])
            parts[-1].append(line)
    return parts


def has_text(line: Line, columns: Iterable[int]) -> bool:
    return any(line.cells[at].strip() for at in columns)


def _repeats(cell: str, above: str) -> bool:
    """A question that is typed on every row may vary in its case, spaces and punctuation."""
    return cell == above or not cell.strip() or skeleton(fold(cell)) == skeleton(fold(above))


def option_lines(groups: list[Group], offered: list[int]) -> list[Group]:
    """Without a row that holds only the question, nor those that follow a full set of options."""
    if most(not has_text(group[0], offered) for group in groups):
        groups = [group[not has_text(group[0], offered) :] for group in groups]
    ends = [
        max((at for at, line in enumerate(group, 1) if has_text(line, offered)), default=0)
        for group in groups
    ]
    usual = Counter(ends).most_common(1)[0][0]
    return [_with_gaps(group[: max(end, usual)], usual) for group, end in zip(groups, ends, strict=True)]


def _with_gaps(group: Group, usual: int) -> Group:
    """A blank row is an option that was left out, if the question is short of just that."""
    if not 0 < len(group) < usual or group[-1].number - group[0].number + 1 != usual:
        return group
    written = {line.number: line for line in group}
    return [written.get(at) or _blank(group) for at in range(group[0].number, group[-1].number + 1)]


def _blank(group: Group) -> Line:
    return Line(group[0].number, [""] * len(group[0].cells))


def alphabet_in(groups: list[Group], label_of: LabelOf) -> labels.Alphabet:
    """The alphabet whose first labels most questions bear, in any order; else ()."""
    given = [sorted(set(filter(None, map(label_of, group)))) for group in groups if len(group) > 1]
    every = {label for own in given for label in own}
    alphabet = ("0", *labels.DIGITS) if "0" in every else labels.alphabet_of(every)
    return alphabet if most(len(own) > 1 and own == sorted(alphabet[: len(own)]) for own in given) else ()


def in_label_order(choices: Group, label_of: LabelOf, alphabet: labels.Alphabet) -> Group | None:
    """A label that was left out leaves an empty option. None if the labels do not give the order."""
    given = [label_of(line) for line in choices if any(line.cells)]
    if given and len(set(given)) == len(given) and set(given) <= set(alphabet[: len(choices) + 1]):
        labelled = {alphabet.index(label_of(line)): line for line in choices if any(line.cells)}
        return [labelled.get(at) or _blank(choices) for at in range(max(labelled) + 1)]
    own = zip(map(label_of, choices), alphabet, strict=False)
    return choices if all(label in ("", expected) for label, expected in own) else None
