"""A row's options, and the labels that stand before or between them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from annotation.files.layout import labels

_LABEL = r"(?:[\p{L}\p{M}]{1,4}|\d{1,2})"
_CIRCLED = r"[①-⑳⑴-⒇Ⓐ-Ⓩⓐ-ⓩ]"
# A full stop or colon between digits belongs to a number, and a dash needs a space after it.
_CLOSE = r"(?: ?[)）\]]\.?|(?:(?<!\d)|(?!.\d))[.．:：]|[、।።]|(?<!\d) ?[-–](?=\s))"
_MARKER = (
    rf"(?:[(（\[【] ?(?P<label>{_LABEL}) ?[)）\]】][.:]?|(?P<label>{_LABEL}){_CLOSE}|(?P<label>{_CIRCLED}))"
)
_LEADING = regex.compile(rf"[\s\u200e\u200f]*{_MARKER}\s*")
_INNER = regex.compile(
    rf"(?:(?<![^\s,;|،؛、，；。፣፤\u200e\u200f])|(?=[(（【]|{_CIRCLED})|(?<=[^\x00-\u024f])(?=[A-Z][^A-Za-z])){_MARKER}"
)
_CLOSERS = frozenset("）]】.．:：、।።-–")
_BETWEEN = ",;|،؛、，；፣፤"
_SPACE = " \t\r\n\u00a0\u3000\u200e\u200f"


class RowOptions(NamedTuple):
    """`labels` are those that the file gave; `flagged` are the positions that it marked as right."""

    texts: list[str]
    labels: Sequence[str] = ()
    flagged: Sequence[int] = ()
    # The labels that the texts start with, where those are not in their own positions.
    prefixes: Sequence[str] = ()


# A key's cell is asked about twice in a row.
@lru_cache(maxsize=4)
def leading_label(text: str) -> tuple[str, str] | None:
    """("b", "Odisha") for "B) Odisha"."""
    if found := _LEADING.match(text):
        label = labels.normal(found["label"]).strip("()")
        if labels.positions(label):
            return label, text[found.end() :]
    return None


def mentions_label(text: str, count: int) -> bool:
    """Whether something like "C)" stands in the text, for one of so many options."""
    found = (labels.normal(marker["label"]) for marker in _INNER.finditer(text) if ")" in marker[0])
    return any(
        not label.isdecimal() and min(labels.positions(label), default=count) < count for label in found
    )


def first_markers(text: str) -> Iterator[regex.Match[str]]:
    """Each label in the text that could start a run of options, such as "A)" or "①"."""
    for marker in _INNER.finditer(text):
        if 0 in labels.positions(labels.normal(marker["label"]).strip("()")):
            yield marker


def without_labels(options: RowOptions) -> RowOptions | None:
    """The options less their prefixes, if each has the label of its own position and some text."""
    texts, found = [], []
    for position, text in enumerate(options.texts):
        label, rest = leading_label(text) or ("", "")
        if text.strip() and position not in labels.positions(label):
            return None
        texts.append(rest)
        found.append(label)
    return RowOptions(texts, found, options.flagged) if sum(map(bool, texts)) > 1 else None


def with_misplaced_labels(options: RowOptions) -> RowOptions:
    """Notices “B) Agra, A) Delhi”. Initials are seldom just an alphabet's first letters."""
    found = [(leading_label(text) or ("", ""))[0] for text in options.texts]
    first_labels = labels.alphabet_of(found)[: len(found) + 1]
    is_run = len(set(found)) == len(found) > 1 and set(found) <= set(first_labels)
    return options._replace(prefixes=found) if is_run else options


def split_labelled(cell: str) -> RowOptions | None:
    """Splits "A) Delhi, Agra, B) Pune" at the labels that come in order, whatever lies between."""
    first = _LEADING.match(cell)
    if not first or 0 not in labels.positions(label := labels.normal(first["label"]).strip("()")):
        return None
    if regular := _split_regular(cell, first):
        return regular
    markers = [
        (labels.normal(found["label"]).strip("()"), found) for found in _INNER.finditer(cell, first.end())
    ]
    texts, given, start = [], [label], first.end()
    while following := _next_marker(cell, markers, start, given, first):
        skipped, label, marker = following
        texts += [_trimmed(cell[start : marker.start()]), *[""] * skipped]
        given += [*[""] * skipped, label]
        start = marker.end()
    return RowOptions([*texts, cell[start:].strip(_SPACE)], given) if texts else None


@lru_cache(maxsize=256)
def _markers_like(marker: str, label: str) -> list[tuple[str, str]]:
    """For "A)": b and " B)", c and " C)", and so on."""
    alphabet = labels.alphabet_of([labels.normal(label)])
    spell = str.upper if label.isupper() else str
    return [(other, " " + marker.replace(label, spell(other))) for other in alphabet]


def _split_regular(cell: str, first: regex.Match[str]) -> RowOptions | None:
    """A fast path for the usual cell, in which every bracket closes a label of one alphabet."""
    marker = first[0].strip(_SPACE)
    count = cell.count(")")
    markers = _markers_like(marker, first["label"])[:count]
    if not marker.endswith(")") or count < 2 or len(markers) < count:
        return None
    texts, rest = [], cell[first.end() :]
    for _label, following in markers[1:]:
        text, found, rest = rest.partition(following)
        if not found:
            return None
        texts.append(_trimmed(text))
    if not _CLOSERS.isdisjoint(rest):
        return None
    return RowOptions([*texts, rest.strip(_SPACE)], [label for label, _marker in markers])


def _trimmed(text: str) -> str:
    return text.strip(_SPACE).rstrip(_BETWEEN).rstrip(_SPACE)


def _next_marker(
    cell: str,
    markers: list[tuple[str, regex.Match[str]]],
    start: int,
    given: list[str],
    first: regex.Match[str],
) -> tuple[int, str, regex.Match[str]] | None:
    """The next label. One that was left out leaves an empty option, so that the key does not move."""
    style = first[0].strip(_SPACE).replace(first["label"], "")
    for skipped in (0, 1):
        best: tuple[int, str, regex.Match[str]] | None = None
        for label, marker in markers:
            if marker.start() < start or len(given) + skipped not in labels.positions(label):
                continue
            before = cell[start : marker.start()].rstrip(" ")[-1:]
            set_off = before == "\n" or (before != "" and before in _BETWEEN)
            alike = (
                marker[0].replace(marker["label"], "") == style and label.isdecimal() == given[0].isdecimal()
            )
            score = (
                3 * alike
                + 2 * set_off
                + (before == "\n")
                + (marker["label"].isupper() == first["label"].isupper())
            )
            if score >= (6 if skipped else 3) and (best is None or score > best[0]):
                best = score, label, marker
        if best:
            return skipped, best[1], best[2]
    return None
