import tempfile
from typing import Any

from django.core.management import CommandParser

from annotation.management.base import DatabaseCommand
from annotation.models import Job
from nrityam.serving.background import check_alive
from nrityam.serving.worker import run_worker
from nrityam.storage.leftovers import own_scratch


class Command(DatabaseCommand):
    help = "Run a job worker. `serve` starts one by itself."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--queue",
            choices=Job.Queue.values,
            help="take only runs of local models (local), or only the other jobs (default)",
        )
        parser.add_argument("--check", action="store_true", help="exit 0 if a worker is alive on this host")
        parser.add_argument(
            "--attached", metavar="LOCK", help="for `serve`: exit when it lets go of this lock"
        )

    def run(self, **options: Any) -> None:
        queues = [options["queue"]] if options["queue"] else Job.Queue.values
        if options["check"]:
            check_alive(queues)
            return
        with own_scratch() as folder:
            # For the libraries' temporary files too.
            tempfile.tempdir = folder
            run_worker(queues, parent_lock=options["attached"])
