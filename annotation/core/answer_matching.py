"""Whether a typed answer is the same as an accepted one, in any script.

Only what never tells two words apart is ignored. Accents, macrons, vowel signs, tone marks and voicing marks
all do somewhere, so they count. An answer that fails to match is looked at again, but a false match never is.

A release's tasks hold a copy of this file and of `language_tags`, so it imports nothing else but `regex`.
"""

import unicodedata
from collections.abc import Iterable

import regex

from annotation.core.language_tags import base_language

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
# Full-width, half-width and joined forms. NFKC of everything would make 102 of 10².
_PRESENTATION = regex.compile("[\ufb00-\ufdff\ufe70-\ufefe\uff00-\uffef]+")
_UNSEEN = regex.compile(r"[\p{Cf}\p{Variation_Selector}\u0640]|(?<=\p{Cyrillic})\u0301")
# Letters that older keyboards spell with a joiner, without which they are other letters.
_JOINED = {
    f"{consonant}\u200d": letter
    for consonant, letter in zip(
        ["ണ്", "ന്", "ര്", "ല്", "ള്", "ত্", "र्"], ["ൺ", "ൻ", "ർ", "ൽ", "ൾ", "ৎ", "ऱ्"], strict=True
    )
}
_SAME_SIGNS = str.maketrans(
    {
        **dict.fromkeys("‐‑‒–—−", "-"),
        **dict.fromkeys("‘’ʻʼ´′׳", "'"),
        **dict.fromkeys("“”„″", '"'),
        "ς": "σ",
        "ک": "ك",
        "ی": "ي",
        "٪": "%",
        "⁄": "/",
        "♯": "#",
        "〜": "~",
        **{chr(katakana): chr(katakana - 0x60) for katakana in range(0x30A1, 0x30F7)},
    }
)
# Other keys that give much the same on the screen.
_LOOKALIKES = (
    (regex.compile("เเ"), "แ"),
    (regex.compile("\u0e4d([\u0e48-\u0e4b]?)า"), r"\1ำ"),
    (regex.compile("([\u0e48-\u0e4b])([\u0e31\u0e34-\u0e37])"), r"\2\1"),
    (regex.compile("ำ([\u0e48-\u0e4b])"), r"\1ำ"),
    (regex.compile(r"(?<=\p{Hiragana})-"), "ー"),
    (regex.compile(r"(?<=[\p{Devanagari}\p{Bengali}\p{Gurmukhi}\p{Oriya}] ?)\|"), "।"),
)
_WRAPPED = regex.compile(r"""(\*{1,3}|_{1,2}|["'`])(.+)\1[.!。।۔።]?""", regex.DOTALL)
# Here the apostrophe is a letter: ʻai is not ai.
_GLOTTAL = ("haw", "sm", "to", "ty", "uz")
# In a formula or an interval, brackets and hyphens count.
_FORMULA = regex.compile(r"[\p{Sm}*/^]|[0-9)] ?- ?\(|\) ?- ?[0-9]|[(\[]-?[0-9.]+, ?-?[0-9.]+[)\]]")
_NUMBER = regex.compile(r"[0-9]+(?:[.,٫٬ ][0-9]+)*")
_GROUPED = regex.compile(r"[1-9][0-9]{0,2}(?:(?:_[0-9]{3})+|(?:_[0-9]{2})+_[0-9]{3})(?:\.[0-9]+)?")
_INITIALS = regex.compile(r"(?<![\w.])(?:\p{Latin}\. ?)+\p{Latin}(?!\w)")
_PUNCTUATION = regex.compile(
    r"""(?V1x)
    (?: [%‰\#&@/*\\]                          # symbols, whatever Unicode calls them
      | (?<=[0-9)]\ ?) [-.,:] (?=[0-9(])      # 1.5, 1-2, 3:15
      | (?<![\w.]) (?: -\ ?\p{Sc}?\.? | \. ) (?=[0-9])  # -5, .5
      | (?<![\w.]) - (?=\p{N}|[\p{Latin}\p{Greek}](?!\w))  # -½, -x
      | (?<=\p{Numeric_Type=Numeric}) . (?=\p{Numeric_Type=Numeric})  # 十、二 is not twelve
      | (?<=[0-9]e) - (?=[0-9])               # 1e-5
      | (?<=[0-9]) ['"!]                      # 5', 5", 5!
      | (?<=\w) ' (?=\w)                      # we're
      | (?<=\b\p{Latin}{1,2}) - (?![\ ]?\w)   # the blood group AB-
    ) (*SKIP)(*FAIL) | \p{P}"""
)
# A space counts only between two words of a script that has spaces, or between two numbers.
_IDLE_SPACE = regex.compile(
    rf"(?<={_UNSPACED}|\W) | (?={_UNSPACED}|\W)|(?<=[0-9]) (?![0-9])|(?<![0-9]) (?=[0-9])"
)
# Most writers leave these out: Arabic and Hebrew vowels, and the hamza on an alif.
_OPTIONAL = r"(?:[\u064b-\u0652\u0670\u05b0-\u05bc\u05c1\u05c2]|(?<=ا\p{M}{0,3})[\u0653-\u0655])"
_LETTER_AND_MARKS = regex.compile(rf"(.)({_OPTIONAL}*)", regex.DOTALL)
_ANY_OPTIONAL = regex.compile(_OPTIONAL)
# From Unicode's CLDR.
_WITH_COMMA = """
    ady af agq ast az ba bas be bg blo br bs bua ca cs cv da de dsb dua dyo el eo es et eu ewo ff fi fo fr
    fy gl hr hsb ht hu hy ia id ie is it jgo jv ka kab kbd kea kgp kk kkj kl ksf ku ky lb lij lld ln lo lt
    lu lv mgh mk mua nb nl nmg nn nnh no nr pl pms ps pt rm rn ro ru rw sah sc scn se seh sg shi sk sl smn
    sq sr ss su sv tg tk tok tr ts tt tzm uk uz ve vec vi wo yav yrl zgh"""
DECIMAL_COMMA = frozenset(_WITH_COMMA.split())


def matches(answer: str, accepted: Iterable[str], language: str) -> bool:
    """Whether the whole of `answer` is one of the accepted answers, which are in `language`."""
    form = match_form(answer, language)
    return bool(form) and any(_same(form, match_form(each, language)) for each in accepted)


def match_form(text: str, language: str) -> str:
    language = base_language(language)
    text = _PRESENTATION.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    for joined, letter in _JOINED.items():
        text = text.replace(joined, letter)
    text = _lower(unicodedata.normalize("NFC", _UNSEEN.sub("", text)), language).translate(_SAME_SIGNS)
    text = regex.sub(r"\d", lambda digit: str(int(digit[0])), " ".join(text.split()))
    for pattern, usual in _LOOKALIKES:
        text = pattern.sub(usual, text)
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[2]
    text = text.replace("'", "ʻ") if language in _GLOTTAL else text
    text = _NUMBER.sub(lambda number: _plain_number(number[0], language), text)
    text = _INITIALS.sub(lambda initials: regex.sub("[. ]", "", initials[0]), text)
    kept = "()[]{}-" if _FORMULA.search(text) else ""
    bare = _PUNCTUATION.sub(lambda mark: mark[0] if mark[0] in kept else " ", text)
    # An answer may be a punctuation mark and nothing else.
    text = " ".join(bare.split()) or text
    text = text.removeprefix("the ") if language == "en" else text
    return unicodedata.normalize("NFD", _IDLE_SPACE.sub("", text))


def _lower(text: str, language: str) -> str:
    """Not `casefold`, which makes Masse of Maße."""
    return (text.replace("I", "ı") if language in ("tr", "az") else text).replace("İ", "i").lower()


def _plain_number(number: str, language: str) -> str:
    """1.500 is 1500 in German, and one and a half in English."""
    point, group = (",", ".") if language in DECIMAL_COMMA else (".", ",")
    marked = number.translate(str.maketrans({point: ".", "٫": ".", group: "_", "٬": "_", " ": "_"}))
    if _GROUPED.fullmatch(marked):
        return marked.replace("_", "")
    return number if "_" in marked else marked


def _same(one: str, other: str) -> bool:
    """An optional mark may be missing, but where both have marks they must agree: عِلم is not عَلَم."""
    if _ANY_OPTIONAL.sub("", one) != _ANY_OPTIONAL.sub("", other):
        return False
    marks = ([set(found[1]) for found in _LETTER_AND_MARKS.findall(form)] for form in (one, other))
    return all(ours <= theirs or theirs <= ours for ours, theirs in zip(*marks, strict=False))
