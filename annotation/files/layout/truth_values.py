"""How people write true and false in a file. The words are model-written."""

from collections.abc import Iterable
from functools import lru_cache

from annotation.checks import fold
from annotation.core.answer_formats import FALSE, TRUE
from annotation.core.records import Record, Wording
from annotation.core.truth_words import TRUTH_WORDS

# These never answer anything but a statement.
_TRUE = "true verdadeira verdadero vraie صحيح صح सत्य 正確 ถูกต้อง"
_FALSE = "false falsa fausse خاطئ غلط असत्य ग़लत 錯誤 誤 間違い ไม่จริง"
# These may be a short answer too, so they count only where most answers are such.
_YES = """
    yes t y v correct right ✓ ✔ √ ○ 〇 ◯ oui ja richtig stimmt sim certo sí ya āe 是 对 對 正 はい हाँ हां نعم
    አዎ ትክክል ඔව් හරි ใช่ ถูก"""
_NO = """
    no f n incorrect wrong ✗ ✘ × ✕ non nein não errado tidak kāo 否 错 錯 いいえ नहीं لا አይ ስህተት නැත වැරදි ไม่
    ไม่ใช่ ผิด"""


def _by_word(pairs: Iterable[Iterable[str]]) -> dict[str, int]:
    return {
        fold(word): key
        for pair in pairs
        for key, words in zip((TRUE, FALSE), pair, strict=True)
        for word in words.split()
    }


_CERTAIN = _by_word([(_TRUE, _FALSE), *TRUTH_WORDS.values()])
_ANY = _by_word([(_YES, _NO)]) | _CERTAIN
_LONGEST = 60
OwnWords = tuple[tuple[str, ...], ...]


@lru_cache(maxsize=1024)
def _looked_up(cell: str, own: OwnWords, certain: bool) -> int | None:
    word = fold(cell).strip(" .!。।()[]\"'")
    theirs = (key for pair in own for key, text in enumerate(pair) if fold(text) == word)
    return next(theirs, (_CERTAIN if certain else _ANY).get(word))


def truth_of(cell: str, own: OwnWords = (), *, certain: bool = False) -> int | None:
    """`own` are the pairs of words that a project's locales have."""
    return _looked_up(cell, own, certain) if len(cell) < _LONGEST else None


def are_truth_words(options: Iterable[str], own: OwnWords = ()) -> bool:
    """One word for each, in either order. Single letters, such as N and V, may be anything."""
    texts = [text for text in options if text.strip()]
    is_worded = len(texts) == 2 and not any(len(text) == 1 and text.isascii() for text in texts)
    return is_worded and {truth_of(text, own) for text in texts} == {TRUE, FALSE}


def put_true_first(record: Record, further: Iterable[Wording] = (), own: OwnWords = ()) -> bool:
    """In every language, and the key moves too. False if the languages are not in one order."""
    wordings = (record.native, record.english, *further)
    firsts = {truth_of(each.options[0], own) for each in wordings if are_truth_words(each.options, own)}
    if firsts == {FALSE}:
        for wording in wordings:
            wording.options = wording.options[::-1]
        if record.answer_index in (TRUE, FALSE):
            record.answer_index = FALSE if record.answer_index == TRUE else TRUE
    return len(firsts) < 2
