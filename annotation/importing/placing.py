"""Deciding which locale each row belongs to, before anything is stored."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from annotation import access
from annotation.core.countries import country_name
from annotation.core.language_tags import base_language
from annotation.core.records import ENGLISH, Record, Wording, is_english
from annotation.files import Refusal, Row
from annotation.files.errors import place
from annotation.models import Locale


class NoCountry(Refusal):
    """Choosing a locale for the import would settle it."""


def find_locale(locales: list[Locale], country: str, language: str) -> Locale | None:
    """The one locale that fits. Every locale takes English, so English decides only among equals."""
    fitting = [locale for locale in locales if country.upper() in ("", locale.country)]
    if language and not is_english(language):
        fitting = [locale for locale in fitting if base_language(locale.language) == base_language(language)]
    if len(fitting) > 1:
        fitting = [locale for locale in fitting if locale.language.lower() == language.lower()]
    return fitting[0] if len(fitting) == 1 else None


class Placer:
    def __init__(self, author: access.Member, fixed: Locale | None) -> None:
        self.author = author
        self.fixed = fixed
        self.locales = list(author.project.locales.all())
        # A dictionary, to keep each note once and in order.
        self.notes: dict[str, None] = {}
        self.known: dict[tuple[str, str], Locale] = {}

    def place(self, row: Row, defaults: Mapping[str, str]) -> Locale:
        """Also fits the row's record to its locale."""
        record = row.record
        key = (record.country or defaults.get("country", ""), record.language or defaults.get("language", ""))
        if key not in self.known:
            self.known[key] = self._locale(row, *key)
        locale = self.known[key]
        named = defaults.get("country", "")
        if named and named != locale.country and not record.country:
            note = _("%(sheet)s: Its name suggests %(named)s, but its rows go to %(locale)s.")
            self.notes[
                note % {"sheet": place(row.file, row.sheet), "named": country_name(named), "locale": locale}
            ] = None
        _fit(record, locale, in_english=is_english(key[1]))
        return locale

    def _locale(self, row: Row, country: str, language: str) -> Locale:
        locale = self.fixed or find_locale(self.locales, country, language)
        if not locale:
            said = "-".join(filter(None, [country, language]))
            cause = (
                _("The row is for %(said)s, which matches no single country of the project (%(known)s).")
                if said
                else _("The row does not say its country. Choose one for the import: %(known)s.")
            )
            raise NoCountry(
                row.place, cause % {"said": said, "known": ", ".join(at.code for at in self.locales)}
            )
        declared = row.record.language
        if (
            row.record.native
            and declared
            and base_language(declared) not in (ENGLISH, base_language(locale.language))
        ):
            cause = _("The row's language is %(said)s, but the import is for %(locale)s.")
            raise Refusal(row.place, cause % {"said": declared, "locale": locale.code})
        if not self.author.writes_in(locale.pk):
            cause = _("%(author)s does not write for %(locale)s. Choose another author.")
            raise Refusal(row.place, cause % {"author": self.author.user.username, "locale": locale.code})
        return locale


def _fit(record: Record, locale: Locale, *, in_english: bool) -> None:
    record.country, record.continent, record.language = locale.country, locale.continent, locale.language
    if (in_english or locale.is_english) and not record.english:
        record.native, record.english = Wording(), record.native
