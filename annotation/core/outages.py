"""Faults of the machine, not of the request or the code, in words that a user can act on."""

import errno
import shutil
from dataclasses import dataclass

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

DATABASE_DOWN = (OperationalError, InterfaceError)
NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# What SQLite and PostgreSQL call a full disk.
DATABASE_FULL = ("SQLITE_FULL", "53100")
# With less than this, a write may fail at any moment.
LEAST_FREE_BYTES = 2**20
DISK_FULL = gettext_lazy("The server has no space left to store files.")


@dataclass(frozen=True)
class Outage:
    status: int
    cause: str
    advice: str

    @property
    def told(self) -> str:
        return f"{self.cause} {self.advice}"


def describe_outage(error: BaseException | None) -> Outage | None:
    if means_full_disk(error):
        advice = _("This was not saved, but your earlier work is safe. Tell an admin, and try again later.")
        return Outage(507, str(DISK_FULL), advice)
    advice = _("Your earlier work is safe. Wait a moment and try again. If it goes on, tell an admin.")
    if isinstance(error, DATABASE_DOWN):
        return Outage(503, _("The server cannot use its database just now."), advice)
    if isinstance(error, OSError):
        cause = _("The server could not read or write a file: %(cause)s.")
        return Outage(503, cause % {"cause": error.strerror or type(error).__name__}, advice)
    return None


def disk_is_full() -> bool:
    """The one that holds the data directory."""
    return settings.DATA_DIR.exists() and shutil.disk_usage(settings.DATA_DIR).free < LEAST_FREE_BYTES


def means_full_disk(error: BaseException | None) -> bool:
    if error is None:
        return False
    if isinstance(error, OperationalError):
        codes = (getattr(error.__cause__, name, None) for name in ("sqlite_errorname", "sqlstate"))
        # SQLite reports some writes to a full disk as plain I/O errors.
        return any(code in DATABASE_FULL for code in codes) or disk_is_full()
    if isinstance(error, OSError) and error.errno in NO_SPACE:
        return True
    # Libraries wrap it in errors of their own.
    return means_full_disk(error.__cause__ or error.__context__)


def database_said(error: BaseException) -> str:
    """Its own words. Those of a failed connection are left out, since they name hosts and users."""
    if diagnosis := getattr(error.__cause__, "diag", None):
        return diagnosis.message_primary or ""
    return str(error) if hasattr(error.__cause__, "sqlite_errorname") else ""
