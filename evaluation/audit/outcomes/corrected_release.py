"""Freezing an audited release's items again, as they are now."""

from typing import Any

from annotation import access
from annotation.models import User
from evaluation.audit.models import Audit
from evaluation.audit.outcomes.progress import progress
from evaluation.audit.outcomes.remainder import bound, corrected_filters, planned
from exports.current_items import extra_headers
from exports.models import Release
from exports.releases.freezing import OPTIONS, freeze_release
from exports.releases.selection import candidates


def freeze_corrected(actor: User, audit: Audit, name: str) -> Release:
    return freeze_release(actor, audit.release.project, name, **corrected_options(actor, audit))


def corrected_options(actor: User, audit: Audit) -> dict[str, Any]:
    """It has the old one's settings. An item with a defect and no fix is not approved, so it is left out."""
    old, filters = audit.release, corrected_filters(audit)
    access.require_admin(actor, old.project_id)
    options = {option: getattr(old, option) for option in OPTIONS}
    options |= {"description": _description(audit), "url": "", "withhold_keys": old.has_hidden_test}
    # A column goes with the last item that had it.
    kept = extra_headers(candidates(old.project, filters)) if old.extra_columns else []
    columns = [header for header in old.extra_columns if header in kept]
    return options | {"filters": filters, "canary": bool(old.canary), "extra_columns": columns}


def _description(audit: Audit) -> str:
    """In English, as the rest of a release's card is."""
    old, so_far, limit = audit.release, progress(audit), bound(audit)
    left_out = so_far.items - (limit.items if limit else planned(audit).count)
    text = (
        f"The release {old.name}, corrected after an audit. Of its {so_far.items:,} items,"
        f" {so_far.statuses['unreviewed']:,} were not reviewed, {so_far.statuses['defective']:,} were found"
        f" defective, {so_far.corrected:,} were corrected, and {left_out:,} are left out."
    )
    if not limit:
        return f"{text} No random check of the unreviewed items was made."
    return (
        f"{text} By spot check {limit.sample}, and if the reviewers were right, at most {limit.defects:,} of"
        f" these {limit.items:,} items are defective, with 95% confidence."
    )
