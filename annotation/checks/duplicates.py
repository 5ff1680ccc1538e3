"""Whether two items are the same question, and an index that finds the earlier one."""

from typing import Generic, TypeVar

import regex
from rapidfuzz import process
from rapidfuzz.distance import Indel

from annotation.checks.findings import Finding
from annotation.checks.messages import Phrase
from annotation.checks.signatures import Print, Signature
from annotation.core.kinds import MULTIPLE_CHOICE, Kind

CONFLICT = "conflicting-key"
DUPLICATE = "duplicate-item"
NEAR = "near-duplicate"

SIMILAR = 0.85
SAME_NAME = 0.75
# Templated questions crowd into a few buckets. Keeping only the latest keeps a look-up's cost fixed.
BUCKET_SIZE = 8

_WORD = regex.compile(r"[\p{L}\p{M}]+")
_NAME = regex.compile(r"(?<=\W)\p{Lu}[\p{L}\p{M}]+")
_MOST_NAMES = 20

Label = TypeVar("Label")


class OtherPassage(str):
    """The code `duplicate-item` for two items whose passages differ, or of which only one has a passage.

    The passages may make them two questions, so even another key is only a warning.
    `keys_differ` is None unless both keys are known.
    """

    keys_differ: bool | None

    def __new__(cls, keys_differ: bool | None) -> "OtherPassage":
        code = super().__new__(cls, DUPLICATE)
        code.keys_differ = keys_differ
        return code

    @property
    def key_hint(self) -> str:
        return {None: "", True: "keys-differ", False: "keys-agree"}[self.keys_differ]


def _similar(a: str, b: str) -> bool:
    return Indel.normalized_similarity(a, b, score_cutoff=SIMILAR) > 0


def _similar_options(a: Print, b: Print) -> bool:
    shared = len(set(a.options).intersection(b.options))
    most = max(len(a.options), len(b.options))
    return shared * 2 > most or _similar("".join(a.options), "".join(b.options))


def _near(a: Print, b: Print) -> bool:
    if a.numbers != b.numbers or not a.question or not _similar(a.question, b.question):
        return False
    if not (a.answer and b.answer):
        return _similar_options(a, b) or (a.question == b.question and not (a.options and b.options))
    # With another answer, a changed word is the point of the question rather than a slip.
    return _similar(a.answer, b.answer) or (a.question == b.question and _similar_options(a, b))


def _has_own_name(a: Print, b: Print) -> bool:
    words = _WORD.findall(b.typed.casefold())
    names = {name.casefold() for name in _NAME.findall(a.typed)}.difference(words)
    return any(
        not process.extractOne(name, words, scorer=Indel.normalized_similarity, score_cutoff=SAME_NAME)
        for name in sorted(names)[:_MOST_NAMES]
    )


def _other_subject(a: Print, b: Print) -> bool:
    """Asked of Kathakali and of Mohiniyattam, it is two questions, though both answers are Kerala."""
    return a.question != b.question and _has_own_name(a, b) and _has_own_name(b, a)


def _same_sides(a: Signature, b: Signature) -> list[tuple[Print, Print]]:
    return [(ours, theirs) for ours in a.prints for theirs in b.prints if ours.exact_key == theirs.exact_key]


def _keys_differ(sides: list[tuple[Print, Print]]) -> bool | None:
    keyed = [ours.right != theirs.right for ours, theirs in sides if ours.right and theirs.right]
    return any(keyed) if keyed else None


def _any_near(a: Signature, b: Signature) -> bool:
    if a.picture != b.picture:
        return False
    near = [(ours, theirs) for ours in a.prints for theirs in b.prints if _near(ours, theirs)]
    # Most scripts have no capitals, so names seen in one language speak for both.
    return bool(near) and not any(_other_subject(ours, theirs) for ours, theirs in near)


def compare(a: Signature, b: Signature) -> str | None:
    """The finding code for a pair of items, if they match in either language."""
    if same := _same_sides(a, b):
        return CONFLICT if _keys_differ(same) else DUPLICATE
    pairs = [(ours, theirs) for ours in a.prints for theirs in b.prints]
    if same := [(ours, theirs) for ours, theirs in pairs if ours.wording_key == theirs.wording_key]:
        return OtherPassage(_keys_differ(same))
    return NEAR if _any_near(a, b) else None


def duplicate_finding(
    code: str, other: str | Phrase, kind: Kind = MULTIPLE_CHOICE, *, other_id: str = ""
) -> Finding:
    """`other` names the earlier item in the message."""
    if code not in (CONFLICT, DUPLICATE, NEAR):
        raise ValueError(f"{code!r} is not a code for duplicates")
    field = "answer" if code == CONFLICT else kind.asked.name
    message_id, hint = ("other-passage", code.key_hint) if isinstance(code, OtherPassage) else (code, "")
    return Finding(str(code), field, message_id, {"other": other}, other_id, hint)


def _identity(signature: Signature) -> tuple[tuple[int, str], ...]:
    return tuple([(side.exact_key, side.right) for side in signature.prints])


class DuplicateIndex(Generic[Label]):
    """Earlier items, in memory. Adding or finding one costs the same however many there are.

    With `passage_in_question`, the same words under two passages are two questions.
    """

    def __init__(self, passage_in_question: bool = False) -> None:
        self._passage_in_question = passage_in_question
        self._signatures: list[Signature] = []
        self._labels: list[Label] = []
        self._twins: dict[tuple[tuple[int, str], ...], int] = {}
        self._first_by_answer: dict[int, dict[str, int]] = {}
        # One entry for each language of each item: its question, and the item's position.
        self._questions: list[str] = []
        self._owners: list[int] = []
        self._buckets: dict[int, tuple[int, ...]] = {}

    def add(self, signature: Signature, label: Label) -> None:
        position = len(self._labels)
        if self._twins.setdefault(_identity(signature), position) != position:
            return
        self._signatures.append(signature)
        self._labels.append(label)
        for side in signature.prints:
            for key in (side.exact_key, side.wording_key):
                self._first_by_answer.setdefault(key, {}).setdefault(side.right, position)
            entry = (len(self._questions),)
            self._questions.append(side.question)
            self._owners.append(position)
            for key in side.near_keys:
                self._buckets[key] = (entry + self._buckets.get(key, ()))[:BUCKET_SIZE]

    def find(self, signature: Signature) -> tuple[str, Label] | None:
        """The code and label of the strongest match. Of exact repeats, that is the earliest."""
        if exact := self._comparable(signature, self._exact_candidates(signature)):
            position = (
                min(exact, key=lambda at: (self._rank(signature, at), at)) if len(exact) > 1 else exact.pop()
            )
            return compare(signature, self._signatures[position]) or DUPLICATE, self._labels[position]
        near = {at for side in signature.prints for at in self._near_candidates(side)}
        for position in sorted(self._comparable(signature, near)):
            if _any_near(signature, self._signatures[position]):
                return NEAR, self._labels[position]
        return None

    def _comparable(self, signature: Signature, positions: set[int]) -> set[int]:
        if not self._passage_in_question:
            return positions
        return {at for at in positions if self._signatures[at].passage_key == signature.passage_key}

    def _exact_candidates(self, signature: Signature) -> set[int]:
        found = {at for key in signature.exact_keys for at in self._first_by_answer.get(key, {}).values()}
        if found and (twin := self._twins.get(_identity(signature))) is not None:
            found.add(twin)
        return found

    def _near_candidates(self, side: Print) -> list[int]:
        entries = {at for key in side.near_keys for at in self._buckets.get(key, ())}
        return [self._owners[at] for at in entries if _similar(side.question, self._questions[at])]

    def _rank(self, signature: Signature, position: int) -> int:
        """A repeat with the same right option comes first, then a conflict, then a repeat with no key.

        Repeats under another passage follow, those with another key first.
        """
        other = self._signatures[position]
        code = compare(signature, other)
        if isinstance(code, OtherPassage):
            return {True: 3, False: 4, None: 5}[code.keys_differ]
        if code == CONFLICT:
            return 1
        return 0 if any(ours.right == theirs.right for ours, theirs in _same_sides(signature, other)) else 2
