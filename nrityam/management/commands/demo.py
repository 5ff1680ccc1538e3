from typing import Any

from django.core.management import CommandParser

from annotation.management.base import DatabaseCommand, progress_bar
from nrityam.demo.cast import describe_logins
from nrityam.demo.project import DANCE, PROMPTS, ensure_demo
from nrityam.serving.set_up import set_up


class Command(DatabaseCommand):
    help = "Create the demo project and print its logins."
    needs_current_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--prompts", action="store_true", help="the demo of open prompts instead")
        parser.add_argument("--empty", action="store_true", help="leave out sources and items")
        parser.add_argument("--json", action="store_true", help="print every login and API token as JSON")

    def run(self, **options: Any) -> None:
        set_up()
        demo = PROMPTS if options["prompts"] else DANCE
        with progress_bar("Making the demo") as watch:
            logins = ensure_demo(demo, empty=options["empty"], watch=watch)
        if options["json"]:
            self.print_json({"project": demo.slug, "users": logins})
        else:
            self.stdout.write(describe_logins(logins, demo.people))
