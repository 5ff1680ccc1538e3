"""The languages of the interface. Their catalogues are .po files, compiled when a process first needs one."""

import functools
import logging
import re
from collections import Counter
from collections.abc import Iterable
from gettext import c2py
from io import BytesIO, StringIO
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po
from django.conf import settings
from django.utils import translation

from annotation.checks.languages import script_of
from annotation.core.atomic_write import write_whole
from annotation.core.language_tags import LANGUAGE_TAG, base_language

ENGLISH = "en"
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?(?:\.\d)?[sdf]|%%?")
# A page shows its own messages unescaped, and some of them inside an attribute.
MARKUP = re.compile(r"</?\w+>|[<>]")
COUNT = re.compile(r"%\((n|count|shown)\)[sd]")
# Babel takes a string's first and last characters for its quotation marks, whatever they are.
UNQUOTED = re.compile(r'^(?:msg\S+ +(?! |".*" *$)|"(?!.*" *$))', re.MULTILINE)

logger = logging.getLogger(__name__)


@functools.cache
def offered() -> dict[str, str]:
    """By tag, each language's name for itself."""
    tags = {path.stem for folder in settings.CATALOGUE_DIRS for path in folder.glob("*.po")} - {ENGLISH}
    return {tag: _own_name(tag) for tag in (ENGLISH, *sorted(tags)) if LANGUAGE_TAG.fullmatch(tag)}


def nearest(wanted: Iterable[str]) -> str:
    """The offered language for the first of these tags that has one, or ""."""
    for tag in wanted:
        same = [each for each in offered() if each.lower() == tag.lower()]
        if found := same or [each for each in offered() if _written_as(each) == _written_as(tag)]:
            return found[0]
    return ""


def speaking(tag: str) -> translation.override:
    """Inside it, messages are in this language, or in English if it is not offered."""
    return translation.override(ready(tag))


def ready(tag: str) -> str:
    """Call it before activating a language: Django reads a compiled catalogue only once."""
    if tag == ENGLISH or tag not in offered():
        return ENGLISH
    compiled(tag)
    return tag


def read(path: Path) -> Catalog:
    text = path.read_text(encoding="utf-8-sig")
    if unquoted := UNQUOTED.search(text):
        line = text.count("\n", 0, unquoted.start()) + 1
        raise ValueError(f'the text on line {line} must begin and end with "')
    return read_po(StringIO(text), abort_invalid=True)


def forms(message: Message) -> list[str]:
    return [message.string] if isinstance(message.string, str) else list(message.string or ())


def fault(message: Message, catalogue: Catalog) -> str:
    """Why this translation cannot be shown, or ""."""
    if message.fuzzy:
        return "is marked as fuzzy"
    wanted = catalogue.num_plurals if message.pluralizable else 1
    if not any(forms(message)):
        return "is not translated"
    if len(forms(message)) != wanted or not all(forms(message)):
        return f"needs {wanted} plural forms"
    english = message.id[-1] if message.pluralizable else str(message.id)
    needed = _placeholders(english)
    for place, form in enumerate(forms(message)):
        # A form that serves one number alone may say that number in a word.
        may_spell = message.pluralizable and _numbers_served(catalogue.plural_expr)[place] == 1
        spelled = _placeholders(COUNT.sub("", english)) if may_spell else needed
        if _placeholders(form) not in (needed, spelled):
            return f"must have exactly these placeholders and percent signs: {' '.join(needed) or 'none'}"
        if sorted(MARKUP.findall(form)) != sorted(MARKUP.findall(english)):
            return "must have the same tags as the English, and no other < or >"
        if '"' in form and '"' not in english:
            return "must use the language's own quotation marks, and not \""
    return ""


def _placeholders(text: str) -> list[str]:
    """Named ones may move or repeat. The others are filled in order."""
    found = PLACEHOLDER.findall(text)
    return sorted({each for each in found if "(" in each}) + [each for each in found if "(" not in each]


@functools.cache
def _numbers_served(plural_rule: str) -> Counter[int]:
    return Counter(map(c2py(plural_rule), range(200)))


def _own_name(tag: str) -> str:
    try:
        name = str(Locale.parse(tag, sep="-").display_name)
    except (UnknownLocaleError, ValueError):
        return tag
    return name[0].upper() + name[1:]


def _written_as(tag: str) -> tuple[str, str]:
    return base_language(tag.lower()), script_of(tag)


@functools.cache
def compiled(tag: str) -> Catalog:
    merged: Catalog | None = None
    for path in (folder / f"{tag}.po" for folder in settings.CATALOGUE_DIRS):
        try:
            written = read(path)
        except FileNotFoundError:
            continue
        except (PoFileError, ValueError, OSError) as error:
            logger.warning("%s is left out, because it cannot be read: %s", path, error)
            continue
        if merged is None:
            merged = Catalog()
            merged.mime_headers = written.mime_headers
        for message in written:
            if message.id and any(forms(message)):
                if problem := fault(message, merged):
                    logger.warning("%s: %r is left out, because it %s", path, message.id, problem)
                else:
                    merged.delete(message.id, message.context)
                    merged[message.id] = message
    merged = merged or Catalog()
    _store(tag, merged)
    return merged


def _store(tag: str, catalogue: Catalog) -> None:
    write_mo(binary := BytesIO(), catalogue)
    path = settings.LOCALE_PATHS[0] / translation.to_locale(tag) / "LC_MESSAGES" / "django.mo"
    if not path.exists() or path.read_bytes() != binary.getvalue():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, [binary.getvalue()])
