"""Retag 9,260 approved items within the time of importing them.

Both are CPU times of one run. The import is the whole command, so retagging is charged a start-up too.
"""

from annotation.files import write_records
from benchmarks import harness
from benchmarks.harness import PAPER_ITEMS, Scoreboard


def retag() -> None:
    """As the page does: the preview, the confirmation, and then the job."""
    from annotation.jobs.running import finish_job
    from annotation.models import Job

    client = harness.signed_in("demo-admin")
    change = "change-action=set_tag&change-tag=dance&change-term=Renamed&change-preview="
    address = f"/p/demo/items/changes/?state=approved&{change}"
    assert client.get(address).status_code == 200
    assert client.post(address, {"reason": "Renamed", "as_of": "2999-01-01"}).status_code == 302
    job = finish_job(Job.objects.get(kind="bulk_change"))
    assert job.result["counts"] == {"amended": PAPER_ITEMS}, (job.error, job.result)


def main() -> None:
    installation = harness.start_django()
    from annotation.models import Locale

    path = installation.folder.parent / "questions.csv"
    locales = list(Locale.objects.values_list("country", "language"))
    write_records(harness.records(PAPER_ITEMS, locales), path, "csv", 4)
    arguments = ("import_items", path, "--project", "demo", "--author", "demo-admin", "--state", "approved")
    importing = harness.timed(lambda: installation.json(*arguments))
    start_up = harness.timed(lambda: installation.run("import_items", "--help"))
    retagging = harness.timed(retag)
    board = Scoreboard()
    board.note(f"Import {PAPER_ITEMS:,} rows", importing.cpu, "s")
    board.note("  of which start-up", start_up.cpu, "s")
    board.note("Retag them", retagging.cpu, "s")
    board.at_most("Retagging against importing", (start_up.cpu + retagging.cpu) / importing.cpu, 1, "times")
    board.finish()


if __name__ == "__main__":
    main()
