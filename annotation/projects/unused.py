"""Clearing away what no item needs. Call inside a transaction that has locked the project."""

from django.db.models import ProtectedError, QuerySet
from django.utils.translation import gettext as _

from annotation.core.errors import Conflict
from annotation.models import Batch, GlossaryTerm, Item, Locale, Membership, Source, Term, TranslationRule


def tags_held(items: QuerySet[Item]) -> set[tuple[str, str]]:
    """Each is an axis's code and a term's."""
    return {tag for tags in items.values_list("tags", flat=True).distinct() for tag in tags.items()}


def delete_terms(terms: QuerySet[Term], codes: set[tuple[str, str]]) -> None:
    for pk, axis, code in terms.values_list("pk", "axis__code", "code"):
        if (axis, code) in codes:
            Term.objects.filter(pk=pk).delete()


def delete_locale(locale: Locale) -> None:
    """Its own terms go with it, apart from those that another country's items hold."""
    terms = Term.objects.filter(locale=locale)
    delete_terms(terms, set(terms.values_list("axis__code", "code")) - tags_held(locale.project.items.all()))
    terms.update(locale=None)
    unstarted = Batch.objects.filter(locale=locale, step__in=[Batch.Step.UPLOADED, Batch.Step.CHECK])
    unstarted.update(locale=None, step=Batch.Step.UPLOADED, job=None)
    try:
        locale.delete()
    except ProtectedError as error:
        reasons: dict[type, str] = {
            Item: _("This country has items, so it cannot be deleted."),
            Source: _("This country has sources, so it cannot be deleted."),
            Membership: _("People have roles in this country, so it cannot be deleted."),
            TranslationRule: _("A standing rule translates into this language. End it first."),
            GlossaryTerm: _("This country has a glossary. Delete its entries first."),
        }
        users = {type(row) for row in error.protected_objects}
        other = _("This country has rates or imports of its own, so it cannot be deleted.")
        raise Conflict(next((reasons[model] for model in reasons if model in users), other)) from error
