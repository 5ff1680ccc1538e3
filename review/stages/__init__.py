"""The kinds of review, by name."""

from django.utils.translation import gettext as _

from annotation import access
from annotation.errors import Conflict
from annotation.models import Project
from annotation.projects import require_key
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


def enter_stage(mine: access.Standing, name: str) -> Stage:
    stage = STAGES[name]
    stage.admit(mine)
    if not stage.suits(mine.project.item_kind):
        require_key(mine.project)
        raise Conflict(_("This is not for multiple-choice questions."))
    return stage
