"""Checks of items, as pure functions: no database, and no need for Django's settings."""

# ruff: noqa: F401
from typing import TYPE_CHECKING

from annotation.lazy import on_first_use

if TYPE_CHECKING:
    from annotation.checks.duplicates import DuplicateIndex, compare, duplicate_finding
    from annotation.checks.fields import HANDFUL
    from annotation.checks.findings import Finding
    from annotation.checks.glossary import glossary_hits
    from annotation.checks.registry import check_record
    from annotation.checks.rules import GlossaryEntry, Rules
    from annotation.checks.signatures import Signature, sign_all, signature
    from annotation.checks.text import fold
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "duplicates": "DuplicateIndex compare duplicate_finding",
            "fields": "HANDFUL",
            "findings": "Finding",
            "glossary": "glossary_hits",
            "registry": "check_record",
            "rules": "GlossaryEntry Rules",
            "signatures": "Signature sign_all signature",
            "text": "fold",
        },
    )
