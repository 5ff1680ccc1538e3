"""Work that a first visit to the results would otherwise wait for."""

from evaluation.audit.ordering import hear_new_runs
from evaluation.runs.packing import pack_runs
from exports.models import Release


def prepare_results(release: Release) -> None:
    """Call outside any transaction, since this may take seconds."""
    if pack_runs(release):
        hear_new_runs(release)


def prepare_all_results() -> None:
    """After an upgrade, a takedown or new grades."""
    for release in Release.objects.filter(runs__isnull=False).distinct():
        prepare_results(release)
