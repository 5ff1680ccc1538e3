"""Finding one of a project's locales by its code."""

from collections.abc import Iterable

from annotation.models import Locale


def locale_with_code(locales: Iterable[Locale], written: str) -> Locale | None:
    """IN-hi may be written in any case, and with an underscore."""
    code = written.replace("_", "-")
    alike = [locale for locale in locales if locale.code.casefold() == code.casefold()]
    return min(alike, key=lambda locale: locale.code != code, default=None)
