"""Import 9,260 bilingual rows, with all checks, within 8 s and 1.6 times `lint` of the same file.

Ten times the rows may take twelve times as long. The time is that of the whole command. It runs on PostgreSQL
when DATABASE_URL is set.
"""

import argparse

from annotation.files import write_records
from benchmarks import harness
from benchmarks.harness import PAPER_ITEMS, Scoreboard, Timing
from tests.installation import Installation


def lint_rows(installation: Installation) -> Timing:
    """Of the file that `import_rows` wrote."""
    return harness.timed(lambda: installation.run("lint", installation.folder.parent / "questions.csv"))


def import_rows(installation: Installation, count: int, locales: list[tuple[str, str]]) -> Timing:
    path = installation.folder.parent / "questions.csv"
    write_records(harness.records(count, locales), path, "csv", 4)
    arguments = ("import_items", path, "--project", "demo", "--author", "demo-admin", "--state", "in_review")
    counts = {}
    timing = harness.timed(lambda: counts.update(installation.json(*arguments)))
    assert counts == {"created": count, "skipped": 0, "errors": 0}, counts
    return timing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="leave out the run at ten times the rows")
    small = parser.parse_args().small
    installation = harness.start_django()
    from annotation.models import Locale

    locales = list(Locale.objects.values_list("country", "language"))
    board = Scoreboard()
    once = import_rows(installation, PAPER_ITEMS, locales)
    lint = lint_rows(installation)
    board.at_most(f"Import {PAPER_ITEMS:,} rows", once.wall, 8, "s")
    board.note("  its CPU time", once.cpu, "s")
    board.note("Lint of the same file", lint.wall, "s")
    board.note("  its CPU time", lint.cpu, "s")
    board.at_most("Import against lint", once.wall / lint.wall, 1.6, "times")
    board.note("  in CPU time, without that of a PostgreSQL server", once.cpu / lint.cpu, "times")
    if not small:
        tenfold = import_rows(harness.scratch_installation(), 10 * PAPER_ITEMS, locales)
        board.at_most("Ten times the rows", tenfold.wall / once.wall, 12, "times")
    board.finish()


if __name__ == "__main__":
    main()
