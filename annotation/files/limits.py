"""How much a file may hold. Going past a limit is a refusal."""

import re

from annotation.checks.translation import gettext as _
from annotation.files.errors import Refusal

MB = 1024 * 1024

MAX_FILE_BYTES = 200 * MB
MAX_ZIP_BYTES = 1024 * MB
MAX_UNPACKED_BYTES = 2048 * MB
MAX_UNPACKED_TABLE_BYTES = 500 * MB
MAX_ZIP_MEMBERS = 20_000
MAX_PICTURE_BYTES = 30 * MB
MAX_SHEETS = 500
MAX_ROWS = 200_000
MAX_COLUMNS = 500
MAX_CELLS = 20_000_000
MAX_NESTING = 16
MAX_OPTIONS = 26
# Accepted answers, or a long answer's points.
MAX_ENTRIES = 50

MAX_QUESTION_LENGTH = 10_000
MAX_EXPLANATION_LENGTH = 10_000
MAX_OPTION_LENGTH = 2_000
MAX_PASSAGE_LENGTH = 30_000
MAX_FIELD_LENGTH = 2_000

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def require_at_most(count: int, limit: int, unit: str, place: str) -> None:
    if count > limit:
        cause = {
            "files": _("There are more than %(limit)s files. Split the file, or delete what is not needed."),
            "sheets": _(
                "There are more than %(limit)s sheets. Split the file, or delete what is not needed."
            ),
            "rows": _("There are more than %(limit)s rows. Split the file, or delete what is not needed."),
            "columns": _(
                "There are more than %(limit)s columns. Split the file, or delete what is not needed."
            ),
            "cells": _("There are more than %(limit)s cells. Split the file, or delete what is not needed."),
        }[unit]
        raise Refusal(place, cause % {"limit": f"{limit:,}"})


def require_size(size: int, limit: int, place: str) -> None:
    if size > limit:
        cause = _("This holds more than %(limit)s MB. Split it into smaller files.")
        raise Refusal(place, cause % {"limit": f"{limit // MB:,}"})


def unstorable(text: str) -> str:
    """Why no database would take this text, or ""."""
    if found := _UNSTORABLE.search(text):
        cause = _("A cell holds %(character)s, which is not text. Remove that character.")
        return cause % {"character": "NUL (U+0000)" if found[0] == "\0" else f"U+{ord(found[0]):04X}"}
    return ""


def too_long(field: str, text: str, limit: int) -> str:
    cause = _("The %(field)s has %(length)s characters, and the limit is %(limit)s. Shorten it.")
    return cause % {"field": field, "length": f"{len(text):,}", "limit": f"{limit:,}"}
