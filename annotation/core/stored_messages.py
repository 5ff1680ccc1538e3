"""Jobs store their notes and errors in English. This finds the messages in them, for a reader's language."""

import functools
import re
from typing import NamedTuple

from django.utils.translation import get_language

from annotation.core import catalogues

NAMED = re.compile(r"%\((\w+)\)[sd]")
SENTENCE_END = re.compile(r"(?<=[.:]) ")
# Beyond these the search grows slow, and the text stays English.
LONGEST, MOST_PIECES = 1000, 12


class Sentence(NamedTuple):
    # Its longest run of fixed words.
    clue: str
    pattern: re.Pattern[str]
    translated: str


def reworded(stored: str) -> str:
    tag = catalogues.nearest([get_language() or catalogues.ENGLISH])
    if tag in ("", catalogues.ENGLISH) or len(stored) > LONGEST:
        return stored
    pieces = SENTENCE_END.split(stored, MOST_PIECES)
    likely = [each for each in _sentences(tag) if each.clue in stored]
    for start in range(len(pieces)):
        for end in range(len(pieces), start, -1):
            if said := _translated(" ".join(pieces[start:end]), likely):
                return " ".join([*pieces[:start], said, reworded(" ".join(pieces[end:]))]).strip()
    return stored


def _translated(text: str, likely: list[Sentence]) -> str:
    for sentence in likely:
        if found := sentence.pattern.fullmatch(text):
            values = found.groupdict()
            # Any other value may be someone's own words.
            if "cause" in values:
                values["cause"] = reworded(values["cause"])
            return sentence.translated % values
    return ""


@functools.cache
def _sentences(tag: str) -> list[Sentence]:
    """The most exact come first. Labels are left out, since a file's name or a cell may equal one."""
    found = []
    for message in catalogues.compiled(tag):
        english = str(message.id)
        fixed = NAMED.split(english)[::2]
        is_sentence = english.endswith(".") or ": %(" in english
        if is_sentence and not message.pluralizable and "%" not in "".join(fixed):
            clue = max(fixed, key=len)
            if len(clue.split()) > 1:
                found.append(Sentence(clue, _pattern(english), NAMED.sub(r"%(\1)s", str(message.string))))
    return sorted(found, key=lambda each: -len(each.clue))


def _pattern(english: str) -> re.Pattern[str]:
    parts, pattern = NAMED.split(english), ""
    for fixed, name in zip(parts[::2], parts[1::2], strict=False):
        pattern += re.escape(fixed) + (f"(?P={name})" if f"<{name}>" in pattern else f"(?P<{name}>.*?)")
    return re.compile(pattern + re.escape(parts[-1]), re.DOTALL)
