"""Whether an import's passages are part of its questions. The answer becomes the project's setting."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation import access
from annotation.files import Row
from annotation.models import Batch, Project, State
from annotation.projects.configuration import change_project

OPTION = "passage_in_question"


def is_settled(project: Project) -> bool:
    """Whether someone has said so, or the project has questions with passages already."""
    live = project.items.exclude(state=State.WITHDRAWN)
    return project.passage_in_question or live.filter(source__passage__gt="").exists()


def may_ask(batch: Batch) -> bool:
    return batch.project.item_kind.has_key and not (batch.is_update or batch.is_translations)


def is_open(batch: Batch, rows: Iterable[Row]) -> bool:
    """Whether these rows raise the question, and the import has no answer."""
    return may_ask(batch) and batch.options.get(OPTION) is None and any(row.record.passage for row in rows)


def assumption(batch: Batch) -> str:
    if batch.passage_in_question:
        return _("The passages are part of their questions, as the project's settings say.")
    return _(
        "The passages are kept as evidence, so no validator or model will see them while answering. "
        "If this is a reading test, say so: --passages question, or passage_in_question in the API or "
        "the project's settings."
    )


def check_answer(member: access.Member, batch: Batch) -> None:
    """One answer holds for the whole project, so an import must not change it for other questions."""
    project = batch.project
    if batch.passage_in_question == project.passage_in_question:
        return
    if not may_ask(batch):
        cause = _("Only an import of new questions can say this.")
    elif is_settled(project):
        cause = _(
            "This project treats its passages the other way, and has one rule for them all. "
            "Import into another project, or have an admin change the rule under Settings → General."
        )
    elif not member.is_admin:
        cause = _("This would hold for the whole project. Ask an admin to set it, under Settings → General.")
    else:
        return
    raise ValidationError({OPTION: cause})


def adopt_answer(member: access.Member, batch: Batch) -> None:
    check_answer(member, batch)
    if batch.passage_in_question != batch.project.passage_in_question:
        change_project(member.user, batch.project, passage_in_question=batch.passage_in_question)
