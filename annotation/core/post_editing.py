"""How much of a machine's draft a person changed."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from annotation.core.answer_formats import KEY_TEXTS
from annotation.core.records import Wording, nfc


class Edits(NamedTuple):
    """Characters inserted, deleted or replaced, out of the length of each line's longer version."""

    changed: int
    length: int


def count_edits(draft: Wording, text: Wording) -> Edits:
    """Spacing does not count. Nor does a part that the draft lacked, such as a key: no model is sent one."""
    parts = ("question", "norm", "good_reply", "explanation", *(text.attribute for text in KEY_TEXTS))
    names = [name for name in parts if getattr(draft, name)]
    pairs = [(_plain(getattr(draft, name)), _plain(getattr(text, name))) for name in names]
    if draft.options:
        pairs += _paired([*map(_plain, draft.options)], [*map(_plain, text.options)])
    return Edits(sum(Levenshtein.distance(*pair) for pair in pairs), sum(max(map(len, p)) for p in pairs))


def _plain(text: str) -> str:
    return " ".join(nfc(text).split())


def _paired(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    """Each option with the one most like it, since the original may have been reordered meanwhile."""
    old, new = old + [""] * (len(new) - len(old)), new + [""] * (len(old) - len(new))
    for was, now in sorted(product(old, new), key=lambda pair: Levenshtein.normalized_distance(*pair)):
        if was in old and now in new:
            old.remove(was)
            new.remove(now)
            yield was, now
