"""How a route is declared for the matrix, and the objects that routes are tried on."""

from collections.abc import Callable
from dataclasses import dataclass

from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.importing import batches, lists
from annotation.jobs.running import finish_job
from annotation.people import accounts, team
from annotation.projects import configuration
from exports.exporting import start_export
from tests.world import PASSAGE, World, picture

LOGGED_OUT = "logged out"
# "colleague" writes for the author's country, "foreigner" writes and validates for another.
# "lead" leads the author's country.
MEMBERS = {"author", "colleague", "validator", "foreigner", "analyst", "rater", "lead", "admin"}
OUTSIDERS = {"other project's admin", "suspended"}
SIGNED_IN = MEMBERS | OUTSIDERS
EVERYONE = SIGNED_IN | {LOGGED_OUT}
ADMIN = {"admin"}
BROWSERS = {"admin", "analyst"}
LEAD = {"lead"}
MANAGERS = ADMIN | LEAD
OVERSEERS = BROWSERS | LEAD
ANNOTATORS = {"author", "colleague", "foreigner"}
WRITERS = ANNOTATORS | ADMIN
VALIDATORS = {"validator", "foreigner"}
FOUNDERS = {"admin", "other project's admin"}

CSV = b"question,A,B,C,D,answer\nWhere is Khon performed?,Thailand,Japan,Egypt,Brazil,A\n"


@dataclass(frozen=True)
class Route:
    """`allowed` get through. Members in `forbidden` get 403 (by default, the rest), and anyone else 404."""

    name: str
    methods: str
    arguments: Callable
    allowed: set
    forbidden: set | None = None
    body: Callable = lambda scene: {}


def nothing(scene):
    return []


def project(scene):
    return [scene.slug]


class Scene(World):
    def __init__(self):
        super().__init__()
        self.colleague = self.person("colleague", ["annotator"], self.india)
        self.people = {
            "author": self.annotator,
            "colleague": self.colleague,
            "validator": self.validator,
            "foreigner": self.foreigner,
            "analyst": self.analyst,
            "rater": self.rater,
            "lead": self.person("lead", ["lead"], self.india),
            "admin": self.admin,
            "other project's admin": World("other").admin,
            "suspended": self.person("suspended", ["admin"]),
        }
        team.set_member_status(self.admin, self.people["suspended"].memberships.get(), "suspended")
        self.membership = self.person("invited", ["validator"], self.india).memberships.get()
        self.term = self.save(configuration.GLOSSARY, locale=self.india, english="drum", native="ढोल")
        configuration.publish_guideline(self.admin, self.project, "Be kind.")
        self.pictured = self.source(passage=PASSAGE, image=picture())
        self.held_item = self.submitted(source=self.pictured)
        self.held = self.claim()
        self.item = self.draft(source=self.pictured)
        self.token = accounts.create_token(self.annotator, "script")[0]
        self.link = accounts.issue_link(self.rater)
        self.export = finish_job(start_export(self.admin, self.project, "csv"))
        self.batch = batches.upload_batch(self.annotator, self.project, [SimpleUploadedFile("a.csv", CSV)])
        glossary = SimpleUploadedFile("terms.csv", "english,native\nbell,घंटी\n".encode())
        self.list_job = finish_job(
            lists.start_list(self.admin, self.project, "glossary", [glossary], self.india, dry_run=True)
        )
