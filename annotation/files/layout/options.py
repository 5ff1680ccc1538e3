"""A row's options, and the labels that stand before or between them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import regex

from annotation.files.layout import labels

# Short of "i", which is a Roman numeral before it is a letter.
LONGEST_ORDER = 8
_LABEL = r"(?:[\p{L}\p{M}]{1,4}|\d{1,2})"
_CIRCLED = r"[①-⑳⑴-⒇Ⓐ-Ⓩⓐ-ⓩ]"
# After a bracket, a point is the label's only before a space or a word: "A).5" and "A).NET" keep theirs.
_POINT = r"(?:[.:](?=\s|$|\p{Lu}\p{Ll}|\p{Lo}))?"
# A full stop or colon between digits belongs to a number, and a dash needs a space after it.
_CLOSE = rf"(?: ?[)）\]]{_POINT}|(?:(?<!\d)|(?!.\d))[.．:：]|[、।።]|(?<!\d) ?[-–](?=\s))"
_MARKER = (
    rf"(?:[(（\[【] ?(?P<label>{_LABEL}) ?[)）\]】]{_POINT}"
    rf"|(?P<label>{_LABEL}){_CLOSE}|(?P<label>{_CIRCLED}))"
)
# The joiners are not among these, because they also stand inside words and at their ends.
_UNSEEN = "\u200b\u200e\u200f\u202a\u202b\u202c\u2060\u2066\u2067\u2068\u2069\ufeff"
_JOINERS = "\u200c\u200d"
_LEADING = regex.compile(rf"[\s\p{{Cf}}]*{_MARKER}\s*")
_INNER = regex.compile(
    rf"(?:(?<![^\s,;|،؛、，；。፣፤{_UNSEEN}])[{_JOINERS}]{{0,4}}|(?=[(（【]|{_CIRCLED})"
    rf"|(?<=[^\x00-\u024f])(?=[A-Z][^A-Za-z])){_MARKER}"
)
_WORD = regex.compile(r"\p{L}{4}")
_JOINED = regex.compile(r"[,;،؛、，；→⇒]\s*\S")
_CLOSERS = frozenset("）]】.．:：、।።-–")
_BETWEEN = ",;|،؛、，；፣፤"
_SPACE = " \t\r\n\u00a0\u3000" + _UNSEEN


class RowOptions(NamedTuple):
    """`labels` are those that the file gave; `flagged` are the positions that it marked as right."""

    texts: list[str]
    labels: Sequence[str] = ()
    flagged: Sequence[int] = ()
    # The labels that the texts start with, where those are not in their own positions.
    prefixes: Sequence[str] = ()
    # The labels that were cut from the texts, as they were typed.
    removed: Sequence[str] = ()
    # Where each option is an object: its keys besides the text, the label and the mark.
    unread: Sequence[str] = ()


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


def _typed(marker: str) -> str:
    return marker.strip(_SPACE + _JOINERS)


def _style(marker: regex.Match[str]) -> str:
    """A label's punctuation: ")" for "A)" and for "B).", and "()" for "(1)"."""
    style = _typed(marker[0]).replace(marker["label"], "")
    return style.rstrip(".:") or style


def _goes_on_listing(text: str) -> bool:
    """Whether the first label is one of several alike. An order names each just once."""
    first = _LEADING.match(text)
    style = _style(first) if first else ""
    # "B. Vitamin C." lists nothing.
    if not first or style[-1:] not in text[first.end() :] or (style == "." and _WORD.search(text)):
        return False
    own = labels.normal(first["label"]).strip("()")
    others = {
        labels.normal(marker["label"]).strip("()")
        for marker in _INNER.finditer(text, first.end())
        if _style(marker) == style and marker["label"].isupper() == first["label"].isupper()
    }
    starts = (alphabet[:LONGEST_ORDER] for alphabet in labels.ALPHABETS)
    return own not in others and any(own in start and not others.isdisjoint(start) for start in starts)


def are_torn(labelled: RowOptions, parts: Sequence[str]) -> bool:
    """Whether a cell that was cut at its labels is rather these `parts`, which are made of labels."""
    if len(parts) == len(labelled.texts) and any(map(_JOINED.match, labelled.texts)):
        return True
    # Numbers and letters do not label one set of options, unless each has a line.
    if len({label.isdecimal() for label in labelled.labels if label}) > 1 and any(
        "\n" in text for text in labelled.texts
    ):
        return True
    # Two lines of labelled options, "A) x B) y" over "C) z D) w", name no label twice.
    repeats = any(sum(label in part for part in parts) > 1 for label in labelled.removed[:2])
    return repeats and _are_orders(parts)


def _are_orders(texts: Sequence[str]) -> bool:
    """Options such as "(2), (1), (3)" and "①③" are made of labels, and have none of their own."""
    # Most rows are cleared by their first options.
    others = (text for text in texts if not _goes_on_listing(text))
    return len(texts) > 1 and next(islice(others, len(texts) // 2, None), None) is None


def without_labels(options: RowOptions) -> RowOptions | None:
    """The options less their prefixes, if each has the label of its own position and some text."""
    if options.removed:
        return None
    texts, found = [], []
    for position, text in enumerate(options.texts):
        label, rest = leading_label(text) or ("", "")
        if text.strip() and position not in labels.positions(label):
            return None
        texts.append(rest)
        found.append(label)
    # "(i) only" and "(ii) only" are nothing without their labels.
    if len(set(texts) - {""}) < 2 or any(map(_JOINED.match, texts)) or _are_orders(options.texts):
        return None
    removed = [_typed(text.removesuffix(rest)) for text, rest in zip(options.texts, texts, strict=True)]
    return options._replace(texts=texts, labels=found, removed=removed)


def repeated_label(options: RowOptions) -> str:
    """A label that also stands inside its own option, as in "A. John B. Watson B. Ivan Pavlov"."""
    pairs = zip(options.removed[1:], options.texts[1:], strict=False)
    return next((label for label, text in pairs if label and f" {label} " in text), "")


def with_misplaced_labels(options: RowOptions) -> RowOptions:
    """Notices “B) Agra, A) Delhi”. Initials are seldom just an alphabet's first letters."""
    found = [(leading_label(text) or ("", ""))[0] for text in options.texts]
    first_labels = labels.alphabet_of(found)[: len(found) + 1]
    is_run = len(set(found)) == len(found) > 1 and set(found) <= set(first_labels)
    return options._replace(prefixes=found) if is_run and not _are_orders(options.texts) else options


def split_labelled(cell: str) -> RowOptions | None:
    """Splits "A) Delhi, Agra, B) Pune" at the labels that come in order, whatever lies between."""
    first = _LEADING.match(cell)
    if not first or 0 not in labels.positions(label := labels.normal(first["label"]).strip("()")):
        return None
    parts = _split_regular(cell, first) or _split_any(cell, first, label)
    return _trimmed(parts) if len(parts.texts) > 1 else None


def _split_any(cell: str, first: regex.Match[str], label: str) -> RowOptions:
    markers = [
        (labels.normal(found["label"]).strip("()"), found) for found in _INNER.finditer(cell, first.end())
    ]
    texts, given, removed, start = [], [label], [_typed(first[0])], first.end()
    while following := _next_marker(cell, markers, start, given, first):
        skipped, label, marker = following
        texts += [cell[start : marker.start()], *[""] * skipped]
        given += [*[""] * skipped, label]
        removed.append(_typed(marker[0]))
        start = marker.end()
    return RowOptions([*texts, cell[start:]], given, removed=removed)


@lru_cache(maxsize=256)
def _markers_like(marker: str, label: str) -> list[tuple[str, str]]:
    """For "A)": b and " B)", c and " C)", and so on."""
    alphabet = labels.alphabet_of([labels.normal(label)])
    spell = str.upper if label.isupper() else str
    return [(other, " " + marker.replace(label, spell(other))) for other in alphabet]


def _split_regular(cell: str, first: regex.Match[str]) -> RowOptions | None:
    """A fast path for the usual cell, in which every bracket closes a label of one alphabet."""
    marker = _typed(first[0])
    count = cell.count(")")
    markers = _markers_like(marker, first["label"])[:count]
    if not marker.endswith(")") or count < 2 or len(markers) < count or ")." in cell or "):" in cell:
        return None
    texts, rest = [], cell[first.end() :]
    for _label, following in markers[1:]:
        text, found, rest = rest.partition(following)
        if not found:
            return None
        texts.append(text)
    if not _CLOSERS.isdisjoint(rest):
        return None
    removed = [marker, *(typed[1:] for _label, typed in markers[1:])]
    return RowOptions([*texts, rest], [label for label, _marker in markers], removed=removed)


def _trimmed(parts: RowOptions) -> RowOptions:
    """Without the commas between options. At a line's end, one is text unless every line has it."""
    *texts, last = (text.strip(_SPACE) for text in parts.texts)
    ends = {text[-1:] for text in texts}
    if any("\n" in text[len(text.rstrip(_SPACE)) :] for text in parts.texts[:-1]):
        if len(ends) > 1 or not ends <= set(_BETWEEN):
            return parts._replace(texts=[*texts, last])
        parts = parts._replace(removed=[*parts.removed, *ends])
    texts = [text[:-1].rstrip(_SPACE) if text[-1:] in _BETWEEN else text for text in texts]
    return parts._replace(texts=[*texts, last])


def _next_marker(
    cell: str,
    markers: list[tuple[str, regex.Match[str]]],
    start: int,
    given: list[str],
    first: regex.Match[str],
) -> tuple[int, str, regex.Match[str]] | None:
    """The next label. One that was left out leaves an empty option, so that the key does not move."""
    style = _style(first)
    for skipped in (0, 1):
        best: tuple[tuple[int, bool], str, regex.Match[str]] | None = None
        for label, marker in markers:
            if marker.start() < start or len(given) + skipped not in labels.positions(label):
                continue
            before = cell[start : marker.start()].rstrip(" " + _UNSEEN)[-1:]
            set_off = before == "\n" or (before != "" and before in _BETWEEN)
            alike = _style(marker) == style and label.isdecimal() == given[0].isdecimal()
            score = (
                3 * alike
                + 2 * set_off
                + (before == "\n")
                + (marker["label"].isupper() == first["label"].isupper())
            )
            # In "(a) f(b) + 1 (b) g", the label is the one after a space.
            rank = score, cell[marker.start() - 1].isspace()
            if score >= (6 if skipped else 3) and (best is None or rank > best[0]):
                best = rank, label, marker
        if best:
            return skipped, best[1], best[2]
    return None
