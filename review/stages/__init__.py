"""The kinds of review, by name."""

from django.utils.translation import gettext as _

from annotation import access
from annotation.core.errors import Conflict
from annotation.models import Project
from annotation.projects.configuration import require_key
from review.stages.adjudication import Adjudication
from review.stages.base import Stage
from review.stages.qualification import Qualification
from review.stages.sensitivity import Sensitivity
from review.stages.spot_check import SpotCheck
from review.stages.validation import Validation

VALIDATION = Validation()
SENSITIVITY = Sensitivity()
STAGES: dict[str, Stage] = {
    stage.name: stage for stage in (VALIDATION, Adjudication(), SENSITIVITY, SpotCheck(), Qualification())
}


def stages_in(project: Project) -> list[Stage]:
    return [stage for stage in STAGES.values() if stage.suits(project.item_kind)]


def enter_stage(member: access.Member, name: str) -> Stage:
    stage = STAGES[name]
    stage.admit(member)
    if not stage.suits(member.project.item_kind):
        require_key(member.project)
        raise Conflict(_("This is not for multiple-choice questions."))
    return stage
