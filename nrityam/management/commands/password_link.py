from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.urls import reverse

from annotation.management.base import DatabaseCommand, find_user
from annotation.people import accounts


class Command(DatabaseCommand):
    help = "Print a one-time link with which someone sets a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def run(self, **options: Any) -> None:
        secret = accounts.issue_link(find_user(options["username"]))
        self.stdout.write(
            (settings.PUBLIC_URL or "http://127.0.0.1:8000") + reverse("welcome", args=[secret])
        )
