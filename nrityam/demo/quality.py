"""The demo's flag, and its two spot checks."""

from annotation.models import Project, State, User
from annotation.projects import configuration
from nrityam.demo.cast import DANCE
from nrityam.demo.history import History, Story
from nrityam.demo.reviews import person, work_through
from review.quality import samples, sensitivity


def add_spot_check(history: History, project: Project, design: samples.Design, checks: int) -> Story:
    analyst = person(DANCE.analyst)
    samples.draw_sample(analyst, project, design)
    yield history.between(5, 30, "minutes")
    yield from work_through(history, analyst, project.pk, "spot_check", checks)


def add_quality_work(admin: User, project: Project, history: History) -> None:
    first = samples.Design(size=11, max_rate=0.25, only_checkable=True)
    history.begin(16, add_spot_check(history, project, first, checks=11))
    history.do(29, _flag, project)
    history.do(31, configuration.change_project, admin, project, gold_percent=10)
    pictures = samples.Design(size=5, limits={"modality": "image"})
    history.begin(33, add_spot_check(history, project, pictures, checks=2))


def _flag(project: Project) -> None:
    item = project.items.filter(locale__country="DE", state=State.APPROVED).earliest("pk")
    reason = "Demo flag: would the dancers themselves describe it this way?"
    sensitivity.flag_item(person("de-validator"), item, reason)
