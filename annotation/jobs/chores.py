"""Small work that is done every few minutes. A chore must be safe to run twice, and on two machines."""

import logging

from django.db import connection
from django.utils.module_loading import import_string

CHORE_SECONDS = 300
# Apps add the dotted paths of theirs when they are ready.
CHORES: list[str] = []

logger = logging.getLogger(__name__)


def run_chores() -> None:
    for chore in CHORES:
        try:
            import_string(chore)()
        except Exception:
            logger.exception("The chore %s failed", chore)
        finally:
            connection.close()
