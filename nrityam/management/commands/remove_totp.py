from typing import Any

from django.core.management import CommandParser

from annotation.management.base import DatabaseCommand, find_user
from annotation.people import second_step


class Command(DatabaseCommand):
    help = "Turn off two-step sign-in for someone who lost their phone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def run(self, **options: Any) -> None:
        user = find_user(options["username"])
        if second_step.remove(user):
            self.stdout.write(f"{user.username} now signs in with a password alone.")
        else:
            self.stdout.write(f"{user.username} did not use two-step sign-in.")
