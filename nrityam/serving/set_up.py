"""What `serve`, `demo` and `upgrade` do first."""

import logging

from annotation.management.migrating import prepare_database
from nrityam.storage.bucket_owner import FolderTaken, claim_folder

logger = logging.getLogger(__name__)


def set_up() -> int:
    """Create or migrate the database, unless the media are another's. Returns the migrations applied."""
    try:
        claim_folder()
    except FolderTaken:
        raise
    except OSError as error:
        # Text work needs no bucket, and nothing is written to one without this check.
        logger.warning("%s", error.strerror)
        return prepare_database()
    applied = prepare_database()
    # A new database could not claim the folder before it existed.
    claim_folder()
    return applied
