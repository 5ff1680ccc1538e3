"""The `nrityam` command, which is also `manage.py`."""

import io
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import ManagementUtility, get_commands, load_command_class

OWN_APPS = ("nrityam", "evaluation", "exports", "review", "annotation")
# Django's commands that would leave an empty SQLite file in a mistyped directory.
NEED_A_DATABASE = (
    *("changepassword", "clearsessions", "createsuperuser", "dbshell"),
    *("dumpdata", "flush", "inspectdb", "loaddata", "runserver", "showmigrations"),
)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Questions come in every script, whatever the terminal's code page is.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        run(sys.argv[1:])
    except ImproperlyConfigured as error:
        print(f"nrityam: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Keep the final flush from complaining too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def run(arguments: list[str]) -> None:
    import django

    if arguments == ["--version"]:
        from importlib.metadata import version

        print(version("nrityam"))
        return
    if arguments[:1] == ["lint"]:
        # It needs no settings and no app, and loading them would add a tenth to its time.
        load_command_class("annotation", "lint").run_from_argv(["nrityam", *arguments])
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nrityam.settings")
    django.setup()
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(overview())
    elif arguments[0] == "migrate":
        raise ImproperlyConfigured(
            "run `nrityam upgrade`. Unlike `migrate`, it keeps a copy of a SQLite database."
        )
    elif arguments[0] in (*get_commands(), "help"):
        if arguments[0] in NEED_A_DATABASE and "--help" not in arguments:
            _require_database()
        ManagementUtility(["nrityam", *arguments]).execute()
    else:
        raise ImproperlyConfigured(f"there is no command {arguments[0]!r}.\n\n{overview()}")


def _require_database() -> None:
    from annotation.core.errors import Conflict
    from annotation.management.migrating import require_database

    try:
        require_database()
    except Conflict as refusal:
        raise ImproperlyConfigured(str(refusal)) from refusal


def own_commands() -> dict[str, str]:
    return {name: app for name, app in sorted(get_commands().items()) if app in OWN_APPS}


def overview() -> str:
    rows = [f"  {name:<20}{load_command_class(app, name).help}" for name, app in own_commands().items()]
    return "\n".join(["usage: nrityam COMMAND [--help]", "", *rows])
