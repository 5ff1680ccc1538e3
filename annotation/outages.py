"""Faults of the machine, not of the request or the code, in words that a user can act on."""

import errno
from dataclasses import dataclass

from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _

DATABASE_DOWN = (OperationalError, InterfaceError)
NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# What SQLite and PostgreSQL call a full disk.
DATABASE_FULL = ("SQLITE_FULL", "53100")


@dataclass(frozen=True)
class Outage:
    status: int
    cause: str
    advice: str

    @property
    def told(self) -> str:
        return f"{self.cause} {self.advice}"


def describe_outage(error: BaseException | None) -> Outage | None:
    if _is_full(error):
        advice = _("This was not saved, but your earlier work is safe. Tell an admin, and try again later.")
        return Outage(507, _("The server has no space left to store files."), advice)
    advice = _("Your earlier work is safe. Wait a moment and try again. If it goes on, tell an admin.")
    if isinstance(error, DATABASE_DOWN):
        return Outage(503, _("The server cannot use its database just now."), advice)
    if isinstance(error, OSError):
        cause = _("The server could not read or write a file: %(cause)s.")
        return Outage(503, cause % {"cause": error.strerror or type(error).__name__}, advice)
    return None


def _is_full(error: BaseException | None) -> bool:
    if isinstance(error, OperationalError):
        codes = (getattr(error.__cause__, name, None) for name in ("sqlite_errorname", "sqlstate"))
        return any(code in DATABASE_FULL for code in codes)
    return isinstance(error, OSError) and error.errno in NO_SPACE
