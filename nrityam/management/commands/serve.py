from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.urls import reverse

from annotation.management.base import DatabaseCommand, progress_bar
from annotation.people import accounts
from nrityam import logs
from nrityam.demo.cast import describe_logins
from nrityam.demo.project import ensure_demo
from nrityam.serving import assets, web
from nrityam.serving.set_up import set_up
from nrityam.serving.supervisor import running_worker
from nrityam.storage.leftovers import own_scratch


class Command(DatabaseCommand):
    help = "Migrate, then run the web server and a worker."
    needs_current_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="create the demo project if it is not there")
        parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
        parser.add_argument("--port", default=8000, type=int, help="default: 8000")
        parser.add_argument("--no-worker", action="store_true", help="leave jobs to `nrityam worker`")

    def run(self, **options: Any) -> None:
        with web.only_server(), web.listen(options["host"], options["port"]) as listener:
            # Only once the lock is ours: a second server must not change the schema under the first.
            set_up()
            address = web.address(listener)
            assets.collect_if_changed()
            greeting = self.greeting(address, demo=options["demo"])
            settings.DEMO_SIGN_IN = options["demo"] and web.is_private(listener)
            server = web.create_server(listener, options["host"])
            with own_scratch() as folder, nullcontext() if options["no_worker"] else running_worker(folder):
                self.stdout.write(f"{greeting}NRITYAM is running at {address}/ (Ctrl+C stops it)")
                self.stdout.flush()
                logs.log_uncaught()
                web.run_until_stopped(server)

    def greeting(self, address: str, *, demo: bool) -> str:
        if demo:
            with progress_bar("Making the demo") as watch:
                logins = describe_logins(ensure_demo(empty=False, watch=watch))
            return f"{logins}\n\nFor a demo of open prompts too, run: nrityam demo --prompts\n\n"
        if accounts.needs_first_admin():
            link = address + reverse("welcome", args=[accounts.issue_link(None)])
            return f"Create the first admin with this one-time link:\n\n  {link}\n\n"
        return ""
