"""The two options of a true/false question. The words are model-written, and a locale may have its own."""

from annotation.checks.languages import script_of
from annotation.core.language_tags import base_language
from annotation.core.records import ENGLISH, Record

TRUTH_WORDS = {
    "am": ("እውነት", "ሐሰት"),
    "ar": ("صواب", "خطأ"),
    "de": ("Wahr", "Falsch"),
    "en": ("True", "False"),
    "fr": ("Vrai", "Faux"),
    "hi": ("सही", "गलत"),
    "id": ("Benar", "Salah"),
    "ja": ("正しい", "誤り"),
    "mi": ("Tika", "Hē"),
    "pt": ("Verdadeiro", "Falso"),
    "si": ("සත්‍ය", "අසත්‍ය"),
    "th": ("จริง", "เท็จ"),
    "zh": ("正确", "错误"),
}


def truth_words(language: str) -> list[str]:
    """Empty for a language that has none, or that the tag puts in another script."""
    base = base_language(language)
    return list(TRUTH_WORDS.get(base, ())) if script_of(language) == script_of(base) else []


def supply_options(record: Record, native_words: list[str]) -> None:
    """Give each language in which a true/false statement is written its two words, unless it has them."""
    if record.format.supplies_options:
        for wording, words in ((record.native, native_words), (record.english, truth_words(ENGLISH))):
            wording.options = (wording.options or list(words)) if wording.question.strip() else []
