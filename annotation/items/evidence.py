"""Finding the words of a passage that an author marked."""

import re
from itertools import islice

from annotation.models import Draft, Revision


def find_evidence(passage: str, words: str, occurrence: int) -> slice | None:
    """Where the words stand for the first, second, ... time. A browser may select other white space."""
    if not words.strip():
        return None
    pattern = r"\s+".join(map(re.escape, words.split()))
    # Looking ahead counts occurrences that overlap, as the editor's script does.
    found = next(islice(re.finditer(f"(?=({pattern}))", passage), occurrence - 1, None), None)
    return slice(*found.span(1)) if found else None


def same_evidence(revision: Revision, draft: Draft) -> bool:
    return (revision.evidence, revision.evidence_occurrence) == (draft.evidence, draft.evidence_occurrence)
