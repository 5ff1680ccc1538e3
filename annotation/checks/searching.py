"""The form in which text is searched: spellings that everyday typing does not tell apart are one.

The form is stored: after a change to it, every draft and source needs a new one.
"""

import re
import unicodedata

from annotation.checks.text import fold

MOST_WORDS = 12

# Accents, the Arabic hamza and madda on a letter, and the nukta of Indic scripts.
_LEFT_OUT = re.compile("[\u0300-\u036f\u0653-\u0655\u093c\u09bc\u0a3c\u0abc\u0b3c]")
# Before a consonant of its own class, a half nasal and the dot are one sound: हिन्दी and हिंदी.
_HALF_NASAL = re.compile("ङ्(?=[क-घ])|ञ्(?=[च-झ])|ण्(?=[ट-ढ])|न्(?=[च-झट-ढत-ध])|म्(?=[प-भ])")
_ALIKE: dict[int, str | int | None] = {
    **str.maketrans("ٱةىیک’‘ʻʼँ", "اهييك''''ं"),
    **str.maketrans({"œ": "oe", "æ": "ae"}),
    # Ethiopic rows that sound the same, with each of their seven vowels.
    **{ord(row) + at: ord(usual) + at for row, usual in ("ሐሀ", "ኀሀ", "ሠሰ", "ዐአ", "ፀጸ") for at in range(7)},
    **dict.fromkeys(map(ord, "ሃሓኃ"), "ሀ"),
    **dict.fromkeys(map(ord, "ኣዓ"), "አ"),
    # Katakana as hiragana.
    **{sign: sign - 0x60 for sign in range(ord("ァ"), ord("ヶ") + 1)},
}
_HAS_ALIKE = re.compile(f"[{''.join(map(chr, _ALIKE))}]")


def search_form(text: str) -> str:
    """Indic and Thai vowel signs and tone marks stay, because they tell words apart."""
    text = fold(text)
    if text.isascii():
        return text
    text = unicodedata.normalize("NFC", _LEFT_OUT.sub("", unicodedata.normalize("NFD", text)))
    text = text.translate(_ALIKE) if _HAS_ALIKE.search(text) else text
    return _HALF_NASAL.sub("ं", text).replace("เเ", "แ")


def search_words(query: str) -> list[str]:
    return search_form(query).split()[:MOST_WORDS]
