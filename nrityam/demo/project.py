"""Making a demo project once, and remembering its logins."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from filelock import FileLock

from annotation.core.atomic_write import write_whole
from annotation.core.errors import Conflict
from annotation.jobs.running import Watcher
from annotation.models import Project, User
from annotation.people import accounts
from nrityam import presets
from nrityam.demo import cast
from nrityam.demo.history import History
from nrityam.demo.prompts import add_prompts
from nrityam.demo.quality import add_quality_work
from nrityam.demo.release import add_release
from nrityam.demo.team import add_team_states
from nrityam.demo.translations import add_translations
from nrityam.demo.work import add_work


@dataclass(frozen=True)
class Demo:
    slug: str
    name: str
    preset: str
    people: cast.Cast
    fill: Callable[[User, Project, History], None]


def _add_questions(admin: User, project: Project, history: History) -> None:
    # It needs NumPy, which every start of the server would otherwise load.
    from nrityam.demo.results import add_results

    questions = add_work(admin, project, history)
    add_translations(admin, questions, history)
    add_quality_work(admin, project, history)
    add_team_states(admin, project, history)
    add_results(admin, add_release(admin, project, history), questions, history)


DANCE = Demo("demo", "Dance demo", "nrityam", cast.DANCE, _add_questions)
PROMPTS = Demo("demo-prompts", "Etiquette demo", "customs", cast.PROMPTS, add_prompts)


def ensure_demo(demo: Demo = DANCE, *, empty: bool, watch: Watcher) -> list[cast.Login]:
    """An existing demo is left as its users made it."""
    with FileLock(settings.DATA_DIR / "demo.lock"):
        project = Project.objects.filter(slug=demo.slug).first() or _create(demo, empty, watch)
        if not project.is_demo:
            raise Conflict(f"A project named {demo.slug!r} exists, and it is not the demo.")
        return _logins(demo, project)


@transaction.atomic
def _create(demo: Demo, empty: bool, watch: Watcher) -> Project:
    history = History(watch)
    admin = cast.create_admin(demo.people)
    project = presets.start_project(admin, demo.preset, slug=demo.slug, name=demo.name, is_demo=True)
    cast.create_cast(demo.people, admin, project)
    if not empty:
        demo.fill(admin, project, history)
    return project


def _logins(demo: Demo, project: Project) -> list[cast.Login]:
    """The database holds only hashes, so the printable logins are kept beside the secret key."""
    path = settings.DATA_DIR / f"{demo.slug}-logins.json"
    if path.exists():
        logins: list[cast.Login] = json.loads(path.read_text())
        if accounts.token_owner(logins[0]["token"]) == User.objects.get(username=demo.people.admin):
            return logins
    with transaction.atomic():
        logins = cast.issue_logins(demo.people, project)
    write_whole(path, [json.dumps(logins).encode()], private=True)
    return logins
