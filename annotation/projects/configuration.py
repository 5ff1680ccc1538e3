"""Creating a project and changing its settings, locales, tags, glossary and guidelines."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import models, transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import access
from annotation.activity.events import record_event
from annotation.activity.notices import notify
from annotation.core.answer_formats import CHOICE
from annotation.core.errors import Conflict
from annotation.core.records import normal_form
from annotation.models import (
    Axis,
    Criterion,
    GlossaryTerm,
    Guideline,
    GuidelineVersions,
    Locale,
    Membership,
    Notice,
    Project,
    Role,
    Term,
    User,
    Verb,
)
from annotation.models.base import fill
from annotation.projects.unused import delete_locale

PROJECT_SETTINGS = (
    "name",
    "formats",
    "format_targets",
    "option_count",
    "fewest_options",
    "passage_in_question",
    "needs_english",
    "quorum",
    "claim_minutes",
    "second_review_percent",
    "gold_percent",
)
# Settings, here and in onboarding, that mean nothing where items have no key.
KEYED_SETTINGS = (
    "formats",
    "format_targets",
    "option_count",
    "fewest_options",
    "passage_in_question",
    "gold_percent",
    "quiz_percent",
    "true_word",
    "false_word",
)


class NoKey(Conflict):
    title = gettext_lazy("Not part of this project")

    def __init__(self) -> None:
        message = _(
            "This is only for multiple-choice questions. "
            "This project's items are open prompts, which have no options and no right answer."
        )
        super().__init__(message)


@dataclass(frozen=True)
class SettingsTable:
    """A list that admins edit. Items refer to the `fixed` fields, so those are set once."""

    name: str
    model: Any
    project_path: str
    fields: tuple[str, ...]
    fixed: tuple[str, ...] = ()
    deletable: bool = False
    # Whether a lead edits the rows of their locales.
    for_leads: bool = False

    def rows(self, project: Project) -> models.QuerySet[Any]:
        related = [name for name in self.fields if name in ("axis", "locale")]
        return self.model.objects.filter(**{self.project_path: project}).select_related(*related)

    def editable_rows(self, member: access.Member) -> models.QuerySet[Any]:
        return self.rows(self.require_editor(member).project).filter(member.managed())

    def require_editor(self, member: access.Member, *locale_ids: int | None) -> access.Member:
        return member.require_manager(*locale_ids) if self.for_leads else member.require(Role.ADMIN)


LOCALES = SettingsTable(
    "locales",
    Locale,
    "project",
    (
        "country",
        "language",
        "continent",
        "direction",
        "text_target",
        "image_target",
        "true_word",
        "false_word",
    ),
    fixed=("country", "language"),
    deletable=True,
)
AXES = SettingsTable(
    "axes", Axis, "project", ("code", "label", "required", "open", "sensitive", "retired"), fixed=("code",)
)
TERMS = SettingsTable(
    "terms",
    Term,
    "axis__project",
    ("axis", "code", "label", "help", "example", "locale", "sensitive", "retired"),
    fixed=("axis", "code"),
)
GLOSSARY = SettingsTable(
    "glossary",
    GlossaryTerm,
    "locale__project",
    ("locale", "english", "native", "note"),
    deletable=True,
    for_leads=True,
)
CRITERIA = SettingsTable("criteria", Criterion, "project", ("text", "retired"))
TABLES = (LOCALES, AXES, TERMS, GLOSSARY, CRITERIA)


def lock_project(project: Project) -> None:
    """Make changes to a project's set-up take turns. It does not block writing or reviewing."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)


def require_key(project: Project) -> Project:
    if not project.item_kind.has_key:
        raise NoKey
    return project


def settings_in(project: Project, names: Iterable[str]) -> tuple[str, ...]:
    """Those of `names` that this project has."""
    return tuple(name for name in names if project.item_kind.has_key or name not in KEYED_SETTINGS)


def refuse_other_settings(project: Project, names: Collection[str]) -> None:
    if others := set(names) - set(settings_in(project, names)):
        raise ValidationError(dict.fromkeys(sorted(others), str(NoKey())))


def require_founder(actor: User) -> None:
    if not actor.can_create_projects:
        raise PermissionDenied(_("Only the server's admins can create a project."))


@transaction.atomic
def create_project(actor: User, **settings: Any) -> Project:
    require_founder(actor)
    project = Project()
    fill(project, settings)
    refuse_other_settings(project, settings)
    project.save()
    Membership.objects.create(project=project, user=actor, role=Role.ADMIN)
    record_event(actor, project, Verb.PROJECT_CREATED)
    return project


@transaction.atomic
def change_project(actor: User, project: Project, **settings: Any) -> Project:
    access.require_admin(actor, project.pk)
    lock_project(project)
    project.refresh_from_db()
    refuse_other_settings(project, settings)
    changed = {name: value for name, value in settings.items() if getattr(project, name) != value}
    if "kind" in changed:
        raise ValidationError({"kind": _("A project's kind of item cannot be changed. Start a new project.")})
    if changed:
        counts = project.option_counts
        fill(project, changed)
        _keep_sent_counts(project, counts, "option_count" if "option_count" in changed else "fewest_options")
        project.save()
        record_event(actor, project, Verb.PROJECT_CHANGED, **changed)
    return project


def _keep_sent_counts(project: Project, counts: range, field: str) -> None:
    sent = project.items.filter(format=CHOICE.code).exclude(revision=None)
    if not set(counts) <= set(project.option_counts) and sent.exists():
        message = _("Questions have been sent, so the range can only grow. It must still hold %s.")
        raise ValidationError({field: message % "–".join(map(str, sorted({counts[0], counts[-1]})))})


@transaction.atomic
def save_row(
    actor: User, project: Project, table: SettingsTable, values: dict[str, Any], row: Any = None
) -> Any:
    locales = (values.get("locale"), getattr(row, "locale", None))
    table.require_editor(access.get_member(actor, project.pk), *(each.pk for each in locales if each))
    lock_project(project)
    for name, value in values.items():
        if isinstance(value, Locale | Axis) and value.project_id != project.pk:
            raise ValidationError({name: _("This is not part of the project.")})
        if row and name in table.fixed and getattr(row, name) != value:
            raise ValidationError({name: _("This cannot be changed, because items refer to it.")})
    row = row or (table.model(project=project) if table.project_path == "project" else table.model())
    fill(row, values)
    row.save()
    record_event(actor, project, Verb.SETTING_SAVED, table=table.name, row=row.pk)
    return row


@transaction.atomic
def delete_row(actor: User, project: Project, table: SettingsTable, row: Any) -> None:
    table.require_editor(access.get_member(actor, project.pk), getattr(row, "locale_id", None))
    if not table.deletable:
        raise PermissionDenied(_("Items refer to this, so it cannot be deleted."))
    lock_project(project)
    record_event(actor, project, Verb.SETTING_DELETED, table=table.name, row=row.pk)
    if table is LOCALES:
        delete_locale(row)
    else:
        row.delete()


def current_guideline(project_id: int) -> Guideline | None:
    return Guideline.objects.filter(project=project_id).order_by("-version").first()


def current_guideline_id(project_id: int) -> int | None:
    latest = Guideline.objects.filter(project=project_id).order_by("-version")
    return latest.values_list("pk", flat=True).first()


@transaction.atomic
def publish_guideline(actor: User, project: Project, text: str) -> Guideline:
    access.require_admin(actor, project.pk)
    lock_project(project)
    text = normal_form(text).strip()
    current = current_guideline(project.pk)
    if current and current.text == text:
        return current
    guideline = Guideline(project=project, version=current.version + 1 if current else 1)
    fill(guideline, {"text": text})
    guideline.save()
    GuidelineVersions.objects.get_or_create(project=project)
    record_event(actor, project, Verb.GUIDELINE_PUBLISHED, version=guideline.version)
    if current:
        readers = project.memberships.exclude(user=actor).exclude(status=Membership.Status.SUSPENDED)
        changes = reverse("guideline_changes", args=[project.slug, current.version])
        notify(project.pk, readers.values_list("user", flat=True), Notice.Kind.GUIDELINES, changes)
    return guideline
