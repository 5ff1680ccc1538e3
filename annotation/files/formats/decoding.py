"""Bytes to text, in the encoding that the user names or that chardet finds."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE

from annotation.checks.translation import gettext as _
from annotation.files.errors import Refusal, excerpt

# A named encoding is for the files that do not state their own, since one upload may hold both.
BYTE_ORDER_MARKS = (BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)
CERTAIN = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
# Less sure than this, chardet's answer is gibberish. That is how it reads UTF-8 with one broken byte.
LEAST_CONFIDENCE = 0.01


def decode(data: bytes, encoding: str, file: str) -> tuple[str, list[str]]:
    """The text, and a note if its encoding was a guess."""
    if encoding and not data.startswith(BYTE_ORDER_MARKS):
        return _decode_as(data, encoding, file), []
    found = _detect(data, file)
    note = _("%(file)s: Read as %(encoding)s. If letters look wrong, name the encoding or save it as UTF-8.")
    notes = [] if found in CERTAIN or data.isascii() else [note % {"file": file, "encoding": found}]
    return _decode_as(data, found, file), notes


def _detect(data: bytes, file: str) -> str:
    # Every process imports this module, and few of them read a file.
    import chardet

    found = chardet.detect(
        data,
        max_bytes=len(data) or 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        # cp874 reads the same Thai, and is not mistaken for damaged Hindi.
        exclude_encodings=["tis-620"],
        prefer_superset=True,
        compat_names=False,
    )
    if found["confidence"] < LEAST_CONFIDENCE:
        cause = _("Its encoding cannot be told. Name one, such as utf-8, to learn which line is damaged.")
        raise Refusal(file, cause)
    # It names none for text with many control characters, which are reported row by row.
    return found["encoding"] or "utf-8"


def _decode_as(data: bytes, encoding: str, file: str) -> str:
    try:
        return data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        cause = _("Line %(line)d is not valid %(encoding)s. Name the right encoding or save it as UTF-8.")
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal(file, cause % {"line": line, "encoding": encoding}) from error
    except (LookupError, ValueError) as error:
        cause = _("“%(encoding)s” is not a text encoding. Try utf-8, cp1252, shift_jis or gb18030.")
        raise Refusal(file, cause % {"encoding": excerpt(encoding)}) from error
