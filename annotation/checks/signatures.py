"""What is kept of a record to find its duplicates, and the keys under which it is indexed.

The keys are stored in the database: after a change to how they are made, every item needs new ones.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from hashlib import blake2b
from itertools import accumulate
from typing import Any, NamedTuple
from zlib import crc32

from annotation.checks.fields import Version, versions_of
from annotation.checks.text import skeleton, tidy, weight
from annotation.core.answer_matching import match_form
from annotation.core.records import Record

_BANDS = 3
_END = 1500
_SHORTEST_PHRASE = 12
_SERIAL_NUMBER = re.compile(r"^(?:q ?)?\(?[0-9]{1,4}[.):、](?![0-9])")
_DIGITS = re.compile("[0-9]+")


def _hash(*parts: str) -> int:
    data = "\x1f".join(parts).encode("utf-8", "surrogatepass")
    return int.from_bytes(blake2b(data, digest_size=8).digest(), "big", signed=True)


@cache
def _numpy() -> tuple[Any, Any]:
    """NumPy and the hashes' multipliers. Most commands sign nothing, and start sooner without it."""
    import numpy

    # Ending a multiplier in 16 zero bits pushes the fourth character out of the 64-bit product.
    multipliers = [[(_hash("minhash", str(row)) >> 16 | 1) << 16] for row in range(2 * _BANDS)]
    return numpy, numpy.array(multipliers, dtype=numpy.int64)


class Print(NamedTuple):
    """One language of a record. `question`, `options` and `answer` are skeletons; `typed` is the question.

    `wording_key` stands for the picture, question and options, and `exact_key` for those and the passage.
    """

    exact_key: int
    wording_key: int
    right: str
    question: str
    numbers: str
    options: tuple[str, ...]
    answer: str
    typed: str
    near_keys: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Signature:
    """Exact duplicates share one of `exact_keys`; near-duplicates very probably share one of `keys`."""

    picture: str
    prints: tuple[Print, ...]
    keys: tuple[int, ...]
    exact_keys: tuple[int, ...]

    @property
    def passage_key(self) -> int:
        return self.prints[0].exact_key ^ self.prints[0].wording_key


@lru_cache(maxsize=64)
def _passage_key(passage: str) -> int:
    return _hash("passage", tidy(passage))


@lru_cache(maxsize=64)
def _setting(picture: str, numbers: str) -> int:
    return _hash("near", picture, numbers)


def _checksum(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogatepass"))


def _ends(text: str) -> str:
    """Comparing two texts takes the product of their lengths, so a very long one loses its middle."""
    return text if len(text) <= 2 * _END else text[:_END] + text[-_END:]


def _skeletons(version: Version) -> list[str]:
    """The question's, then each option's."""
    question = version.question.folded
    serial = _SERIAL_NUMBER.match(question)
    lines = [question[serial.end() if serial else 0 :], *[option.folded for option in version.options]]
    joined = skeleton("\n".join(lines))
    return list(map(_ends, joined.split("\n"))) if len(joined) > _END else joined.split("\n")


def _print(version: Version, record: Record, skeletons: list[str], minima: list[int]) -> Print:
    question, options, key = version.question, version.options, version.key
    asked, *offered = skeletons
    numbers = " ".join(sorted(_DIGITS.findall(asked))) if version.has_figures else ""
    right, answer = ("", "") if key is None else (options[key].tidy, offered[key])
    if record.format.key_texts:
        right = match_form(version.notes[0].typed, version.language)
    choices = tuple(sorted(filter(None, offered)))
    wording_key = _hash("wording", record.image, question.tidy, *sorted([option.tidy for option in options]))
    near_keys = _near_keys(_setting(record.image, numbers), asked, choices, answer, minima) if asked else ()
    exact_key = wording_key ^ _passage_key(record.passage)
    return Print(exact_key, wording_key, right, asked, numbers, choices, answer, question.tidy, near_keys)


def _minhashes(texts: Sequence[str]) -> list[list[int]]:
    """For each text, over runs of three characters, which need no notion of a word."""
    if not texts:
        return []
    np, multipliers = _numpy()
    encoded = [(text.ljust(3) + " ").encode("utf-16-le", "surrogatepass") for text in texts]
    data = b"".join(encoded)
    # Overlapping 64-bit windows, each starting one character after the last.
    runs = np.ndarray((len(data) // 2 - 3,), "<i8", data, 0, (2,)).copy()
    ends = accumulate(len(part) // 2 for part in encoded)
    # The last three windows of a text reach into the next one, so every second stretch is dropped.
    edges = [0, *[edge for end in ends for edge in (end - 3, end)]][:-2]
    return np.minimum.reduceat(runs * multipliers, edges, axis=1)[:, ::2].T.tolist()


def _near_keys(
    setting: int, question: str, options: tuple[str, ...], answer: str, minima: list[int]
) -> tuple[int, ...]:
    """An edit to the options keeps the first key, and an edit to the question keeps the last.

    The bands survive edits to both. They include the right answer, which keeps apart the many
    questions that open with the same words.
    """
    # Items that share one of these keys are still compared, so a quick checksum will do.
    salt = setting ^ _checksum(answer)
    bands = [salt ^ minima[band] ^ minima[band + _BANDS] for band in range(_BANDS)]
    keys = (setting ^ _checksum(question), *bands)
    return (*keys, ~setting ^ _checksum("\n".join(options))) if options else keys


def sign_all(records: Sequence[Record]) -> list[Signature]:
    """Keys name no language, so a file read without one still meets its English twin.

    A handful of records costs much less together than one by one.
    """
    versions = [[(version, _skeletons(version)) for version in versions_of(record)] for record in records]
    minima = iter(_minhashes([skeletons[0] for own in versions for _version, skeletons in own]))
    signed = []
    for record, own in zip(records, versions, strict=True):
        prints = tuple([_print(version, record, skeletons, next(minima)) for version, skeletons in own])
        # With both, the copies under other passages cannot crowd out the one under this passage.
        exact_keys = tuple(
            dict.fromkeys([key for side in prints for key in (side.exact_key, side.wording_key)])
        )
        near_keys = dict.fromkeys([key for side in prints for key in side.near_keys])
        signed.append(Signature(record.image, prints, (*exact_keys, *near_keys), exact_keys))
    return signed


def signature(record: Record) -> Signature:
    return sign_all([record])[0]


def is_phrase(line: str) -> bool:
    """A shorter line is a word or a name, and one that is merely like it is another word."""
    return weight(line) >= _SHORTEST_PHRASE


def line_keys(lines: Sequence[str]) -> list[list[int]]:
    """For each skeleton: a key that equal lines share, then bands that most similar ones share."""
    keys = []
    for line, minima in zip(lines, _minhashes([_ends(line) for line in lines]), strict=True):
        bands = [_hash("band", str(minima[at]), str(minima[at + _BANDS])) for at in range(_BANDS)]
        keys.append([_hash("line", line), *(bands if is_phrase(line) else ())])
    return keys
