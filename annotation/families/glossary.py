"""Glossary terms between any two languages. Each glossary pairs a language with English, which joins them."""

from annotation.checks import AgreedTerm, fold
from annotation.core.records import ENGLISH
from annotation.models import GlossaryTerm, Locale


def terms_between(source: Locale, target: Locale) -> list[AgreedTerm]:
    """From each language of an original in `source`, into that of `target`."""
    terms = list(GlossaryTerm.objects.filter(locale__in=[source, target]))
    theirs = [term for term in terms if term.locale_id == source.pk]
    if target.is_english:
        return [AgreedTerm(source.language, term.native, term.english, term.note) for term in theirs]
    ours = {fold(term.english): term for term in terms if term.locale_id == target.pk}
    joined = ((term, ours[fold(term.english)]) for term in theirs if fold(term.english) in ours)
    return [
        *(AgreedTerm(ENGLISH, term.english, term.native, term.note) for term in ours.values()),
        *(AgreedTerm(source.language, term.native, own.native, own.note) for term, own in joined),
    ]
