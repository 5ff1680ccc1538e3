"""What changed between two texts, in any script."""

from dataclasses import dataclass
from itertools import zip_longest

import regex
from django.utils.translation import gettext as _
from rapidfuzz.distance import Indel

from annotation.core.answer_formats import TRUE
from annotation.core.records import LETTERS, Record, Wording, normal_form

# A word where the script has spaces, and one grapheme where it has none.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
TOKEN = regex.compile(rf"(?V1)[\w--[{UNSPACED}]]+|\X")


@dataclass(frozen=True)
class Change:
    """`pieces` are ("equal" | "delete" | "insert", text). `suffix` is None for text in no language."""

    label: str
    suffix: str | None
    pieces: list[tuple[str, str]]

    @property
    def texts(self) -> list[str]:
        """Before and after."""
        return ["".join(text for tag, text in self.pieces if tag != side) for side in ("insert", "delete")]

    @property
    def is_stray_space(self) -> bool:
        """Spaces were added, and part no words that were joined. A phone's keyboard does that unasked."""
        old, new = self.texts
        edits = {(tag, text.strip(" ")) for tag, text in self.pieces if tag != "equal"}
        return edits == {("insert", "")} and old.split() == new.split()


def diff(old: str, new: str) -> list[tuple[str, str]]:
    before, after = TOKEN.findall(old), TOKEN.findall(new)
    pieces = []
    for tag, a, b, c, d in Indel.opcodes(before, after).as_list():
        pieces.append((tag, "".join(after[c:d] if tag == "insert" else before[a:b])))
    # Old before new reads better than the order in which the algorithm finds them.
    for at in range(len(pieces) - 1):
        if (pieces[at][0], pieces[at + 1][0]) == ("insert", "delete"):
            pieces[at], pieces[at + 1] = pieces[at + 1], pieces[at]
    return pieces


def wording_changes(old: Wording, new: Wording, suffix: str, of: Record) -> list[Change]:
    options = zip_longest(old.options, new.options, fillvalue="")
    rows = [
        (_(of.kind.asked.label), old.question, new.question),
        *((_("Option %s") % letter, *pair) for letter, pair in zip(LETTERS, options, strict=False)),
        *((_(note.label), getattr(old, note.attribute), getattr(new, note.attribute)) for note in of.notes),
    ]
    compared = ((label, normal_form(was), normal_form(now)) for label, was, now in rows)
    return [Change(label, suffix, diff(was, now)) for label, was, now in compared if was != now]


def _key(record: Record) -> str:
    if record.format.supplies_options and record.answer:
        return _("True") if record.answer_index == TRUE else _("False")
    return record.answer or ""


def record_changes(old: Record, new: Record) -> list[Change]:
    rows = [
        (_("Right option") if new.format.shuffles else _("Answer"), _key(old), _key(new)),
        (_("Source"), old.source.id if old.source else "", new.source.id if new.source else ""),
        *(
            (axis.replace("_", " ").capitalize(), old.tags.get(axis, ""), new.tags.get(axis, ""))
            for axis in sorted(old.tags | new.tags)
        ),
    ]
    return [
        *wording_changes(old.native, new.native, "", new),
        *wording_changes(old.english, new.english, "_en", new),
        *(Change(label, None, diff(was, now)) for label, was, now in rows if was != now),
    ]
