"""Update 9,260 exported rows, of which 300 were edited, within the time of importing them.

Both times are those of the whole command, in one run. A third of the edits are tags, a third typos,
and a third keys, which send their items back to review.
"""

import csv
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import PAPER_ITEMS, Scoreboard
from benchmarks.import_speed import import_rows

EDITED = 300


def edit(path: Path) -> None:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for number, row in enumerate(rows[:: len(rows) // EDITED][:EDITED]):
        tag, typo = {"dance": "Corrected dance"}, {"question_en": row["question_en"].replace(" ", "s ", 1)}
        row.update((tag, typo, {"answer": "B" if row["answer"] == "A" else "A"})[number % 3])
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    installation = harness.start_django()
    from annotation.models import Item, Locale
    from exports.exporting import write_export

    imported = import_rows(installation, PAPER_ITEMS, list(Locale.objects.values_list("country", "language")))
    path = installation.folder.parent / "export.csv"
    write_export(Item.objects.latest("pk").project, "in_review", path, "csv", lambda done, total: None)
    edit(path)
    arguments = ("import_items", path, "--project", "demo", "--author", "demo-admin", "--update")
    counts = {}
    updated = harness.timed(lambda: counts.update(installation.json(*arguments)))
    assert (counts["updated"], counts["errors"]) == (EDITED, 0), counts
    board = Scoreboard()
    board.note(f"Import {PAPER_ITEMS:,} rows, CPU time", imported.cpu, "s")
    board.note(f"Update them with {EDITED} edited, CPU time", updated.cpu, "s")
    board.at_most("Update against import", updated.cpu / imported.cpu, 1, "times")
    board.finish()


if __name__ == "__main__":
    main()
