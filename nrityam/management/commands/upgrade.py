import secrets
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandParser

from annotation.management.base import DatabaseCommand, unusable
from nrityam.serving.set_up import set_up
from nrityam.serving.web import only_server


class Command(DatabaseCommand):
    help = "Check that media can be stored, create or migrate the database, and exit."
    needs_current_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def run(self, **options: Any) -> None:
        with only_server():
            _try_storage()
            applied = set_up()
        if options["json"]:
            self.print_json({"migrations": applied})
        else:
            self.stdout.write(f"Migrations applied: {applied}." if applied else "The database is up to date.")


def _try_storage() -> None:
    """A wrong key should stop the operator now, and not someone's first upload."""
    # Backups pass over this ending.
    name = f"{secrets.token_hex(8)}.partial"
    try:
        default_storage.save(name, ContentFile(b"probe"))
        default_storage.open(name).close()
        default_storage.delete(name)
    except OSError as error:
        raise unusable(f"Media cannot be stored: {error.strerror or error}.") from error
