"""What every command that uses the database shares: set-up, progress, output and exit codes."""

import json
import sys
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import OperationalError

from annotation.core.errors import Conflict
from annotation.files import Refusal
from annotation.jobs.running import Watcher
from annotation.management.migrating import require_current_database
from annotation.models import Project, User


def unusable(cause: str) -> CommandError:
    return CommandError(cause, returncode=2)


def counted(n: int, noun: str, plural: str = "") -> str:
    return f"{n} {noun if n == 1 else plural or f'{noun}s'}"


def find_project(slug: str) -> Project:
    if project := Project.objects.filter(slug=slug).first():
        return project
    known = ", ".join(Project.objects.order_by("slug").values_list("slug", flat=True)) or "none"
    raise unusable(f"There is no project {slug!r}. Projects here: {known}.")


def find_user(username: str) -> User:
    if user := User.objects.filter(username=User.normalize_username(username)).first():
        return user
    raise unusable(f"There is no user {username!r}.")


@contextmanager
def progress_bar(label: str) -> Iterator[Watcher]:
    """Shown only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from tqdm import tqdm

    with tqdm(desc=label, file=sys.stderr, leave=False, unit="") as bar:

        def watch(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield watch


class DatabaseCommand(BaseCommand):
    # False for those that create or migrate the database, or can do without it.
    needs_current_database = True
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    @abstractmethod
    def run(self, **options: Any) -> None: ...

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            if self.needs_current_database:
                require_current_database()
            self.run(**options)
        except ValidationError as error:
            raise unusable(" ".join(error.messages)) from error
        except (Refusal, PermissionDenied, Conflict) as error:
            raise unusable(str(error)) from error
        except OperationalError as error:
            raise unusable(f"The database cannot be used: {error}") from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise unusable(
                f"{error.filename}: {error.strerror}." if error.filename else str(error)
            ) from error

    def print_json(self, document: Any) -> None:
        self.stdout.write(json.dumps(document, ensure_ascii=False, indent=2))
