"""Merging two terms that mean the same. One is retired, and its items are retagged with the other."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.items.bulk_changes import Action, BulkChange, finish_if_small, queue_change, touched
from annotation.items.filters import tagged
from annotation.models import Item, Job, Term, User, Verb
from annotation.projects.configuration import lock_project


def carrying(member: access.Member, term: Term) -> QuerySet[Item]:
    return tagged(member.project.items.filter(copy_of=None, original=None), term.axis.code, term.code)


def merge_term(actor: User, term: Term, into: Term) -> Job:
    """Merging again retags any item that has come to carry the old term since."""
    with transaction.atomic():
        member = access.require_admin(actor, term.axis.project_id)
        lock_project(member.project)
        term, into = (Term.objects.get(pk=each.pk) for each in (term, into))
        _require_mergeable(member, term, into)
        if into.locale_id != term.locale_id:
            Term.objects.filter(pk=into.pk).update(locale=None)
        Term.objects.filter(merged_into=term).update(merged_into=into)
        Term.objects.filter(pk=term.pk).update(retired=True, merged_into=into)
        change = BulkChange(Action.SET_TAG.value, term.axis.code, into.code)
        ids = touched(member, carrying(member, term), change)
        reason = _("The term “%(term)s” was merged into “%(into)s”.") % {"term": term, "into": into}
        job = queue_change(member, ids, change, reason)
        record_event(actor, member.project, Verb.TERMS_MERGED, term=term.code, into=into.code, job=job.pk)
    return finish_if_small(job, ids)


def _require_mergeable(member: access.Member, term: Term, into: Term) -> None:
    if into == term or into.axis_id != term.axis_id or into.retired:
        raise ValidationError({"into": _("Choose another term of the same tag, which is not retired.")})
    if term.sensitive and not (into.sensitive or into.axis.sensitive):
        message = _("Only “%(term)s” needs a sensitivity review. First make the two terms agree on that.")
        raise ValidationError({"into": message % {"term": term}})
    if carrying(member, term).filter(pk__in=access.sealed_from(member)).exists():
        raise Conflict(_("An item with this term is in an open spot check. Finish that first."))
