from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from annotation.management.base import DatabaseCommand, unusable
from annotation.models.jobs import Heartbeat
from nrityam.serving.background import check_alive
from nrityam.serving.beat import run_beat


class Command(DatabaseCommand):
    help = "Call for the chores, such as daily emails, where workers run apart from `serve`."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--check", action="store_true", help="exit 0 if beat is alive on this host")

    def run(self, **options: Any) -> None:
        if options["check"]:
            check_alive([Heartbeat.Duty.CHORES])
        elif not settings.REDIS_URL:
            raise unusable("Beat needs REDIS_URL. Without Redis, the worker does the chores by itself.")
        else:
            run_beat()
