"""People, with a row for each role. A role that someone has already is left as it is."""

from typing import Any

from annotation.files import ListEntry
from annotation.models import Membership, Role, User
from annotation.models.projects import PROJECT_ROLES
from annotation.people import team
from annotation.resources.base import ListResource
from annotation.resources.columns import COUNTRY_HEADERS, Column, Row, WordWidget


class PersonResource(ListResource):
    key_columns = ("username", "role", "locale")

    username = Column("user", "login", attribute="user__username", readonly=True)
    name = Column("full name", attribute="user__name", readonly=True)
    email = Column("e-mail", "mail", attribute="user__email", readonly=True)
    role = Column(widget=WordWidget(Role.values), required=True)
    locale = Column(*COUNTRY_HEADERS)
    status = Column(widget=WordWidget(Membership.Status.values))

    def group_of(self, entry: ListEntry) -> str:
        """A person's first row makes the account that their other rows find."""
        return User.normalize_username(entry.values["username"] or entry.values["email"])

    def row_of(self, entry: ListEntry) -> Row:
        row = super().row_of(entry) | {"username": self.group_of(entry)}
        return row | {"locale": ""} if row["role"].casefold() in PROJECT_ROLES else row

    def get_instance(self, instance_loader: Any, row: Row) -> Membership | None:
        held = {"role": self.cell(row, "role"), "locale": self.cell(row, "locale")}
        known = team.existing_account(row["username"], row["name"], row["email"])
        return self.project.memberships.filter(user=known, **held).first() if known else None

    def init_instance(self, row: Row) -> Membership:
        # Only what the file says: the account may belong to another project.
        user = User(username=row["username"], name=row["name"], email=row["email"])
        return Membership(
            user=user, status=team.first_status(self.project, user.username, row["role"].casefold())
        )

    def skip_row(
        self, instance: Membership, original: Any, row: Row, import_validation_errors: Any = None
    ) -> bool:
        return bool(instance.pk) or super().skip_row(instance, original, row, import_validation_errors)

    def after_import_row(self, row: Row, row_result: Any, **kwargs: Any) -> None:
        if row_result.is_new():
            super().after_import_row(row, row_result, **kwargs)

    def save(self, instance: Membership, row: Row) -> None:
        user = instance.user
        _membership, secret = team.add_member(
            self.actor,
            self.project,
            username=user.username,
            name=user.name,
            email=user.email,
            role=instance.role,
            locale=instance.locale,
            status=instance.status,
            link_seed=self.task.link_seed,
        )
        if secret and not self.task.dry_run:
            self.outcome.secrets[user.username] = secret
