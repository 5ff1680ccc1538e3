"""Deciding which locale each row belongs to, before anything is stored."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from annotation import access
from annotation.core.countries import country_name
from annotation.core.language_tags import base_language
from annotation.core.records import ENGLISH, Record, Wording, is_english
from annotation.files import Refusal, Row
from annotation.files.errors import place
from annotation.files.translations import lead_with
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
    def __init__(self, author: access.Member, fixed: Locale | None, rows: Sequence[Row]) -> None:
        self.author = author
        self.fixed = fixed
        self.locales = list(author.project.locales.all())
        # A dictionary, to keep each note once and in order.
        self.notes: dict[str, None] = {}
        self.known: dict[tuple[str, str, Locale | None], Locale] = {}
        # The languages of each sheet that has translations, in their order.
        self.parallel: dict[tuple[str, str], dict[str, None]] = {}
        for row in (row for row in rows if row.translations):
            languages = dict.fromkeys(each.record.language for each in (row, *row.translations))
            self.parallel.setdefault((row.file, row.sheet), {}).update(languages)

    def place(self, row: Row, defaults: Mapping[str, str]) -> Locale:
        """Also fits the row's record to its locale."""
        record = row.record
        country = record.country or defaults.get("country", "")
        home = self._home(row, country) if (row.file, row.sheet) in self.parallel else self.fixed
        key = (country, record.language or defaults.get("language", ""), home)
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

    def place_translation(self, row: Row, home: Locale | None = None) -> Locale:
        """`home` is its original's locale. A row that stands alone has none."""
        record, fixed = row.record, None if home else self.fixed
        if fixed and not record.translation_locale:
            if fixed.is_english and record.english:
                record.language, record.native = ENGLISH, record.english
            elif (row.file, row.sheet) in self.parallel:
                lead_with(row, fixed.language)
            if row.translations or (record.english and not fixed.is_english):
                note = _("%(sheet)s: Only the text for %(locale)s is read.")
                self.notes[note % {"sheet": place(row.file, row.sheet), "locale": fixed}] = None
        if is_english(record.language) and not record.native:
            record.native = record.english
        record.english, row.translations = Wording(), []
        locale = self._locale(row, "", record.language, fixed or self._translation_locale(row, home))
        if is_english(record.language) and not locale.is_english:
            raise _other_language(row, locale)
        record.language = locale.language
        return locale

    def _home(self, row: Row, country: str) -> Locale | None:
        """Of a row in several languages: its original's locale. The other languages become translations."""
        record, home = row.record, self.fixed
        written = [each.record.language for each in (row, *row.translations) if each.record.native]
        if not home and not country and record.english:
            home = next((at for at in self.locales if at.is_english and not at.country), None)
        for language in (*written, *self.parallel[row.file, row.sheet], *([ENGLISH] if country else [])):
            home = home or find_locale(self.locales, country, language)
        if home:
            lead_with(row, home.language)
            note = _("%(sheet)s: The originals go to %(locale)s. Other languages become translations.")
            self.notes[note % {"sheet": place(row.file, row.sheet), "locale": home}] = None
        return home

    def _translation_locale(self, row: Row, home: Locale | None) -> Locale:
        record = row.record
        language, country = base_language(record.language), home.country if home else record.country
        fitting = [at for at in self.locales if at != home and base_language(at.language) == language]
        for likelier in (
            [at for at in fitting if at.code == record.translation_locale],
            [at for at in fitting if at.country == country],
            [at for at in fitting if at.language == record.language],
            [at for at in fitting if not at.country],
            fitting,
        ):
            if len(likelier) == 1:
                return likelier[0]
        if not language:
            raise NoCountry(row.place, _("The translation does not say its language. Choose its locale."))
        cause = (
            _("The translation in “%(language)s” fits %(known)s. Import it by itself, and choose its locale.")
            if fitting
            else _("The project has no locale for “%(language)s”. Add one, or leave that language out.")
        )
        known = ", ".join(at.code for at in fitting)
        raise Refusal(row.place, cause % {"language": record.language, "known": known})

    def _locale(self, row: Row, country: str, language: str, chosen: Locale | None) -> Locale:
        locale = chosen or find_locale(self.locales, country, language)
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
            raise _other_language(row, locale)
        if not self.author.writes_in(locale.pk):
            cause = _("%(author)s does not write for %(locale)s. Choose another author.")
            raise Refusal(row.place, cause % {"author": self.author.user.username, "locale": locale.code})
        return locale


def _other_language(row: Row, locale: Locale) -> Refusal:
    cause = _("The row's language is %(said)s, but the import is for %(locale)s.")
    return Refusal(row.place, cause % {"said": row.record.language, "locale": locale.code})


def _fit(record: Record, locale: Locale, *, in_english: bool) -> None:
    record.country, record.continent, record.language = locale.country, locale.continent, locale.language
    if (in_english or locale.is_english) and not record.english:
        record.native, record.english = Wording(), record.native
