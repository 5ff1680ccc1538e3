"""Standing rules, which ask for a translation of every newly approved item.

A chore applies them, so an approval costs nothing more, and every way of being approved is covered.
"""

from collections.abc import Mapping, Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.families.asking import CHUNK, ask_now, lacking, require_targets
from annotation.items.filters import ItemFilter
from annotation.jobs.many_items import in_turns
from annotation.models import Item, Locale, Project, Role, State, TranslationRule, User, Verb
from annotation.projects.configuration import lock_project

# These say where an item stands today, which cannot choose among those that are approved later.
PASSING = ("state", "counted", "since", "before", "translation")


def rules_of(project: Project) -> QuerySet[TranslationRule]:
    return TranslationRule.objects.filter(locale__project=project).select_related("locale").order_by("pk")


@transaction.atomic
def add_rules(member: access.Member, filters: Mapping[str, object], locales: Sequence[Locale]) -> None:
    """`filters` are the item list's. A rule that stands already is left as it is."""
    require_targets(member, locales)
    lock_project(member.project)
    kept = {name: str(value) for name, value in filters.items() if value and name not in PASSING}
    if not ItemFilter(member, kept).is_valid():
        raise ValidationError(_("This filter cannot be kept as a rule."))
    for locale in locales:
        if kept not in [rule.filters for rule in locale.translation_rules.all()]:
            TranslationRule.objects.create(locale=locale, filters=kept, created_by=member.user)
            record_event(
                member.user, member.project, Verb.TRANSLATION_RULE_ADDED, locale=locale.code, filter=kept
            )


@transaction.atomic
def end_rule(actor: User, rule: TranslationRule) -> None:
    """What it has asked for stays."""
    project = access.require_admin(actor, rule.locale.project_id).project
    if TranslationRule.objects.filter(pk=rule.pk).delete()[0]:
        record_event(
            actor, project, Verb.TRANSLATION_RULE_ENDED, locale=rule.locale.code, filter=rule.filters
        )


def apply_rules() -> None:
    for rule in TranslationRule.objects.select_related("locale__project").order_by("pk"):
        # A rule is the project's, so it outlasts the role of whoever made it.
        admins = rule.locale.project.memberships.filter(
            role=Role.ADMIN, status=access.ACTIVE, user__is_active=True
        )
        if admin := admins.filter(user=rule.created_by_id).first() or admins.order_by("pk").first():
            for chunk, _done in in_turns(_due(access.get_member(admin.user, admin.project_id), rule), CHUNK):
                ask_now(admin.user, chunk, [rule.locale])


def _due(member: access.Member, rule: TranslationRule) -> list[int]:
    form = ItemFilter(member, rule.filters)
    # Then it names a term or a country that has been deleted, which no item has.
    if not form.is_valid() or not rule.filters.keys() <= form.fields.keys():
        return []
    fresh = form.items().filter(state=State.APPROVED, state_since__gte=rule.created_at)
    # One that an admin has withdrawn must not come back by itself.
    ever = Item.objects.filter(original=OuterRef("pk"), locale=rule.locale)
    return list(lacking(fresh, rule.locale).filter(~Exists(ever)).order_by("pk").values_list("pk", flat=True))
