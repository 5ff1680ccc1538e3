"""The route matrix's people and objects, placed in the project that has lived."""

import itertools
from typing import Any

from annotation.models import Project, User
from benchmarks.lived import FIRST_RELEASE, RELEASE
from tests.matrix.scene import Route, Scene
from tests.world import World


class LivedWorld(World):
    def __init__(self) -> None:
        self.slug, self.numbers = "demo", itertools.count(1)
        self.project = Project.objects.get(slug=self.slug)
        self.india, self.egypt = (self.project.locales.get(country=country) for country in ("IN", "EG"))
        names = ("demo-admin", "demo-analyst", "demo-rater", "in-annotator-1", "in-annotator-2")
        self.admin, self.analyst, self.rater, self.annotator, self.both = (
            User.objects.get(username=name) for name in names
        )
        self.validator = User.objects.get(username="in-validator")
        self.foreigner = User.objects.get(username="eg-annotator-2")

    def person(self, name: str, *arguments: Any, **options: Any) -> Any:
        return super().person(f"matrix-{name}", *arguments, **options)

    def draft(self, author: Any = None, locale: Any = None, **changes: Any) -> Any:
        return super().draft(author, locale, aspect="attire", **changes)


class LivedScene(Scene, LivedWorld):
    def arguments_of(self, route: Route) -> list[Any]:
        """Where the matrix makes a release of its own, the routes get the published one or the large one."""
        releases = {"open": FIRST_RELEASE, "v1": RELEASE}
        return [releases.get(each, each) for each in route.arguments(self)]
