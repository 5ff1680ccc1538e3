"""Options that point to other options, and lose their sense when shuffled."""

import re
from collections.abc import Iterator

import regex

from annotation.checks.fields import Prepared, Text, Version
from annotation.checks.findings import Finding
from annotation.checks.phrases import ABOVE
from annotation.checks.text import skeleton

_NATIVE_LABELS = "أابجدกขคงकखगघሀለሐመアイウエ甲乙丙丁"
_LABEL = f"[a-e{_NATIVE_LABELS}]"
# These two lists are matched without spaces, as Thai and Chinese are written.
_AND = (
    r"and|or|nor|et|ou|ni|und|oder|noch|alsauch|e|nem|quanto|dan|atau|maupun|me|rānei|&|\+"
    "|और|व|या|तथा|एवं|සහ|හා|හෝ|และ|หรือ|和|与|及|或|と|および|و|أو|እና|ወይም"
)
_AROUND = (
    "both|only|either|neither|options?|answers?|choices?|above|are|correct|true"
    "|àlafois|lesdeux|les|réponses?|seulement|ni|sowohl|beide|nur|weder|antworten|optionen|sind|richtig"
    "|amb[ao]s|apenas|somente|tanto|as|alternativas?|opções|estão|corretas"
    "|keduanya|jawaban|pilihan|baik|benar|ko|te|erua|दोनों|केवल|विकल्प|දෙකම|යන|පමණි"
    "|ถูก|ทั้ง|ข้อ|ต้อง|选项|都|均|对|是|正确|の|両方|كلمن|كلا|معا|فقط|ሁለቱም"
)
_BY_LABEL = re.compile(
    f"(?:{_AROUND}){{0,3}}({_LABEL}){_LABEL}{{0,2}}(?:{_AND})(?:{_AROUND})?({_LABEL})(?:{_AROUND}){{0,3}}"
)
_TWO_LABELS = re.compile(f"{_LABEL}(?![a-z])(?<![a-z][a-e]).{{0,16}}{_LABEL}(?![a-z])")
_LONE_LABEL = regex.compile(rf"(?<!\p{{Latin}})[a-e](?!\p{{Latin}})|[{_NATIVE_LABELS}]")
_BY_NUMBER = re.compile(
    r"(?:both )?(?:option|answer|choice)s? \(?[1-5]\)? (?:and|or|&) |(?:ถูก)?ทั้ง ?ข้อ ?[1-5]"
)
_SPACED_SCRIPT = regex.compile(r"[\p{Arabic}\p{Devanagari}]+")
_SUM = re.compile(r"[a-e](?: ?\+ ?[a-e])+")
_LONGEST_REFERENCE = 60


def _names_labels(option: Text) -> bool:
    text = option.folded
    if not _TWO_LABELS.search(text):
        return False
    match = _BY_LABEL.fullmatch(skeleton(text.replace("&", "+")))
    if not match or match[1] == match[2]:
        return False
    # The labels must stand alone: Arabic "أوج" is a word, and "a+b" is a sum.
    alone = _LONE_LABEL.findall(text)
    spaced = " " in text or not _SPACED_SCRIPT.fullmatch(text)
    return match[1] in alone and match[2] in alone and spaced and not _SUM.fullmatch(option.tidy)


def _labels_are_the_subject(version: Version) -> bool:
    """Among "A", "B" and "A and B", or with nothing but pairs, the letters name things in the question."""
    has_bare_letter = any(re.fullmatch(_LABEL, option.folded) for option in version.options)
    return has_bare_letter or sum(map(_names_labels, version.options)) >= len(version.options) - 1


def _points_to_others(option: Text, version: Version) -> bool:
    if ABOVE.search(option.folded, version.language) or _BY_NUMBER.match(option.folded):
        return True
    return _names_labels(option) and not _labels_are_the_subject(version)


def _may_point(version: Version) -> bool:
    options = "\n".join([option.folded for option in version.options])
    return ABOVE.may_be_in(options, version.language) or bool(_TWO_LABELS.search(options)) or "ข้อ" in options


def position_dependent(item: Prepared) -> Iterator[Finding]:
    for version in item.versions:
        for option in version.options if _may_point(version) else ():
            if len(option.folded) <= _LONGEST_REFERENCE and _points_to_others(option, version):
                yield Finding("position-dependent", option.field)
