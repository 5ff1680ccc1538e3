"""Bytes to text, in the encoding that the user names or that chardet finds."""

from annotation.checks.translation import gettext as _
from annotation.files.errors import Refusal, excerpt

# chardet's names for a file that states its encoding with a byte order mark.
STATED = ("utf-8-sig", "utf-16", "utf-32")
# Less sure than this, its answer is gibberish. That is how it reads UTF-8 with one broken byte.
LEAST_CONFIDENCE = 0.01


def decode(data: bytes, encoding: str, file: str) -> tuple[str, list[str]]:
    """The text, and a note if its encoding was a guess."""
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
    if encoding and found["encoding"] not in STATED:
        return _decode_as(data, encoding, file), []
    chosen = (found["encoding"] or "utf-8") if found["confidence"] >= LEAST_CONFIDENCE else "utf-8"
    text = _decode_as(data, chosen, file)
    if chosen in (*STATED, "utf-8") or data.isascii():
        return text, []
    note = _("%(file)s: Read as %(encoding)s. If letters look wrong, name the encoding or save it as UTF-8.")
    return text, [note % {"file": file, "encoding": chosen}]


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
