"""Letters that a wrong encoding has garbled, and control characters that came with pasted text."""

import re
from collections.abc import Iterator

from annotation.checks.fields import Prepared
from annotation.checks.findings import Finding

# UTF-8's continuation bytes, as they look when read as Latin-1 or Windows-1252.
_TRAIL = "[\x80-\xbf" + bytes(range(0x80, 0xA0)).decode("cp1252", "ignore") + "]"
_CLOSER = "[\xa0»«”“’‘…—–®™]"
_MISREAD = re.compile(
    "|".join(
        [
            "[\ufffd\x80-\x84\x86-\x9f]",
            # One misread Latin letter is enough, unless it is a capital that ends a word: «IRMÃ».
            f"(?<![A-ZÇ])[ÂÃÄÅ]{_TRAIL}(?<!Ä\xa0)(?<!Å{_CLOSER})|[ÂÃÄÅ](?!{_CLOSER}){_TRAIL}",
            "â€|ï»¿|ï¿½",
            # For other scripts it takes two in a row, because French has "é", a no-break space and "»".
            f"(?:[Â-ß]{_TRAIL}|[à-ï]{_TRAIL}{{2}}){{2}}|à[¤¥¶·¸¹]{_TRAIL}",
            # UTF-8 read as Mac Roman, Shift-JIS and GBK.
            "[a-z]√[©®†ß£°≥∫º§∂™¥]|‚Ä[ôúùìî]|[縺繧繝][ｦ-ﾟ]|[縺繧繝].[縺繧繝]|锟斤拷",
        ]
    )
)
# Every match of the above holds one of these, which are much quicker to look for.
_SUSPECT = re.compile(f"[Â-ï\ufffd\x80-\x9f√‚縺繧繝锟](?:{_TRAIL}|(?<![Â-ï]))")
# What is left when text is saved in an encoding that lacks its letters.
_QUESTION_MARKS = re.compile(
    r"\A\s*\?\?[?\s]*\Z|(?:\A|\s)\?{2,30} \?\?|\?{6}|[a-z]\?\??[a-z]{1,30}\b(?![=_&])"
)
_INNER_MARK = re.compile(r"\?[?a-z]")
_ENTITY = re.compile(r"&(?:amp|quot|apos|nbsp|[lg]t|#[0-9]{2,5}|#x[0-9a-fA-F]{2,4});")
# Word's line and page breaks, and what a PDF gives for a hyphen or a ligature. Not tabs or line ends.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")


def _is_suspect(text: str) -> bool:
    misread = not text.isascii() and _SUSPECT.search(text)
    return bool(misread or "&" in text or _INNER_MARK.search(text) or _CONTROL.search(text))


def _is_garbled(text: str) -> bool:
    return bool(_MISREAD.search(text) or _QUESTION_MARKS.search(text) or _ENTITY.search(text))


def mojibake(item: Prepared) -> Iterator[Finding]:
    for version in item.versions:
        for text in version.texts if _is_suspect(version.whole) else ():
            if _is_garbled(text.typed):
                yield Finding("mojibake", text.field)
            elif control := _CONTROL.search(text.typed):
                yield Finding(
                    "mojibake", text.field, "hidden-character", {"character": f"U+{ord(control[0]):04X}"}
                )
