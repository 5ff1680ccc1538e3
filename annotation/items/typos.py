"""Telling the mending of a typo from an edit that reviewers must see. It needs no database."""

import unicodedata
from itertools import groupby

import regex
from django.utils.translation import gettext as _
from rapidfuzz.distance import OSA

from annotation.core.diffs import UNSPACED, wording_changes
from annotation.core.records import MACHINE_TRANSLATION, POST_EDITED, Record, normal_form

# Letters that may be wrong in a word whose first `SAME_START` letters are right. Any other may have one.
MOST_SLIPS = 2
SAME_START = 6
# A text may have this many typos, and one more for every `WORDS_PER_TYPO` words.
MOST_TYPOS = 2
WORDS_PER_TYPO = 20
# Any other word that comes or goes could be a "not".
ARTICLES = {"a", "an", "the"}
WORD = regex.compile(rf"(?V1)[\w--[{UNSPACED}]]+|(?=[{UNSPACED}])\X")
# With its sign and separators, since 1.5 is not 15.
NUMBER = regex.compile(r"(?:(?<!\w)[-−.])?\p{N}+(?:[.,:/]\p{N}+)*")
SYMBOL = regex.compile(r"[\p{S}%]|(?<=[\p{N})] ?)[*/](?= ?[\p{N}(])")
# Too short to misspell: "B", "IV", "vitamin A", a Chinese numeral, and what 最 (most) says is the most.
LABEL = regex.compile(
    rf"(?V1)(?<![\w'’])(?:[ivx]+|a(?! \w)|[\p{{L}}--[a{UNSPACED}]])(?!\w)|\p{{Numeric_Type=Numeric}}|最."
)
# Those that are a slip away from another word, such as "hot" or "ever".
NEGATION = regex.compile(
    r"\b(?:no[nrt]?|none|never|neither|cannot|(?:ca|wo|do|does|did|is|are|was|were)n['’]?t"
    r"|ne|pas|não|ni|nie|nicht|kein\w*|nunca|không|не|ни|нет|नहीं?|मत|না|নয়|لا|لم|لن|ليس|غير|نہیں|לא)\b"
    r"|[不非没沒无無未否]|ない|ไม่|않|없"
)


def changes_key(old: Record, new: Record) -> bool:
    """Whether the key, or the options' number or order, differs.

    Accepted answers are matched letter for letter, so no change to them is a mere typo.
    """
    sides = ((old.native, new.native), (old.english, new.english))
    moved = any(_options_moved(was.options, now.options) for was, now in sides if was and now)
    listed = any(
        (was.accepted, len(was.points)) != (now.accepted, len(now.points))
        for was, now in sides
        if was and now
    )
    return moved or listed or old.format is not new.format or old.answer_index != new.answer_index


def why_too_large(old: Record, new: Record) -> str:
    """Empty if `new` differs from `old` only in tags and typos."""
    if changes_key(old, new):
        return _("An amendment cannot change the key, or the number or order of the options.")
    sides = ((old.native, new.native), (old.english, new.english))
    if any(bool(was) != bool(now) or _origin_differs(was.origin, now.origin) for was, now in sides):
        return _("An amendment cannot add or remove a language, or change which one is the original.")
    for (was, now), suffix in zip(sides, ("", "_en"), strict=True):
        for change in wording_changes(was, now, suffix, new):
            if not is_typo(*change.texts):
                return _("%(part)s: this changes more than a typo.") % {"part": change.label}
    return ""


def _origin_differs(old: str, new: str) -> bool:
    """Mending a typo in a machine's text makes it post-edited."""
    return old != new and {old, new} != {MACHINE_TRANSLATION, POST_EDITED}


def is_typo(old: str, new: str) -> bool:
    """Case, spaces and punctuation are free, and a few words may be respelled."""
    old, new = normal_form(old).casefold(), normal_form(new).casefold()
    if any(pattern.findall(old) != pattern.findall(new) for pattern in (NUMBER, SYMBOL, LABEL)):
        return False
    if len(NEGATION.findall(old)) != len(NEGATION.findall(new)):
        return False
    before, after = WORD.findall(old), WORD.findall(new)
    if "".join(before) == "".join(after):
        return bool(before) or old.split() == new.split()
    # Both, because "teh" is no article until it is mended.
    readings = ((before, after), (_bare(before), _bare(after)))
    return any(_respelled(*reading) for reading in readings)


def _bare(words: list[str]) -> list[str]:
    """Without articles, and with a doubled word once."""
    return [word for word, _repeats in groupby(words) if word not in ARTICLES]


def _respelled(before: list[str], after: list[str]) -> bool:
    if not before or len(before) != len(after):
        return False
    pairs = [(was, now) for was, now in zip(before, after, strict=True) if was != now]
    slips = sum(OSA.distance(was, now) for was, now in pairs)
    letters = max(sum(map(len, words)) for words in (before, after))
    # At most a third of the letters, or a short option could become another word altogether.
    few = len(pairs) <= MOST_TYPOS + len(before) // WORDS_PER_TYPO and slips * 3 <= letters
    return few and all(_is_slip(was, now) for was, now in pairs)


def _is_slip(was: str, now: str) -> bool:
    """Opposites differ at their start: "increase" and "decrease", "typical" and "atypical", सत्य and असत्य."""
    shorter, longer = sorted((was, now), key=len)
    if longer[1:] == shorter and unicodedata.name(longer[0], "").endswith(" LETTER A"):
        return False
    starts_alike = was[:SAME_START] == now[:SAME_START] and shorter not in longer
    return OSA.distance(was, now) <= (MOST_SLIPS if starts_alike else 1)


def _options_moved(old: list[str], new: list[str]) -> bool:
    return len(old) != len(new) or any(
        _taken_for_another(was, now, old) for was, now in zip(old, new, strict=True) if was != now
    )


def _taken_for_another(was: str, now: str, options: list[str]) -> bool:
    nearer = (other for other in options if OSA.distance(other, now) < OSA.distance(was, now))
    return any(is_typo(other, now) for other in nearer)
