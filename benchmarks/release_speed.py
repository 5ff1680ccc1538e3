"""Export 9,260 items as JSONL in 2 s. Release them, with 4,150 pictures of 100 kB, in 30 s and 400 MB.

Ten times the items and pictures may take twelve times the time and 1.5 times the memory, and needs 25 GB of
disk. Each item has two reviews. Each figure is that of the whole command: a release is frozen, built, zipped,
stored and written out.
"""

import argparse
import hashlib
import io
import os
import random
import shutil
import subprocess
import time
from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image as Picture

from annotation.core.records import Record, SourceInfo
from annotation.files import write_records
from benchmarks import harness
from benchmarks.harness import PAPER_ITEMS, Scoreboard
from tests.installation import Installation

PAPER_PICTURES = 4_150
PICTURE_BYTES = 100_000
OPTIONS = ("--balance-keys", "--dev-percent", 10, "--canary")


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def measured(installation: Installation, *arguments: object) -> Cost:
    start = time.perf_counter()
    command = [*installation.command, *map(str, arguments)]
    # Not in the repository, whose code would come before that of PYTHONPATH.
    child = subprocess.Popen(
        command, env=installation.env, cwd=installation.folder.parent, stdout=subprocess.DEVNULL
    )
    _pid, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode == 0, command
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def add_items(installation: Installation, times: int, seed: int) -> None:
    """The importer notes each picture as missing, and `add_pictures` supplies it."""
    from annotation.models import Locale

    def pictured(records: Iterator[Record]) -> Iterator[Record]:
        for number, record in enumerate(records):
            if number < times * PAPER_PICTURES:
                record.image = f"picture-{seed}-{number}.jpg"
                record.source = SourceInfo(kind="wikipedia", licence="CC-BY-4.0", credit=f"Archive {number}")
            yield record

    path = installation.folder.parent / "questions.jsonl"
    locales = list(Locale.objects.values_list("country", "language"))
    write_records(pictured(harness.records(times * PAPER_ITEMS, locales, seed)), path, "jsonl", 4)
    installation.run(
        "import_items", path, "--project", "demo", "--author", "demo-admin", "--state", "approved"
    )
    add_pictures()


def add_pictures(size: int = PICTURE_BYTES) -> None:
    """A small JPEG, padded with noise that is different for each and does not compress."""
    from django.conf import settings
    from django.db import transaction

    from annotation.models import Image, Source
    from annotation.models.bulk_insert import update_rows

    jpeg, images = io.BytesIO(), {}
    Picture.new("RGB", (64, 48)).save(jpeg, "JPEG")
    for pk in Source.objects.exclude(missing_image="").values_list("pk", flat=True):
        content = jpeg.getvalue() + random.Random(pk).randbytes(size - jpeg.tell())
        sha256 = hashlib.sha256(content).hexdigest()
        images[pk] = Image(sha256=sha256, extension="jpg", width=64, height=48, likeness=content[-256:])
        path = settings.MEDIA_ROOT / images[pk].storage_name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    with transaction.atomic():
        Image.objects.bulk_create(images.values(), batch_size=500)
        update_rows(Source, [{"id": pk, "image_id": at.pk, "missing_image": ""} for pk, at in images.items()])
    os.sync()


def add_reviews() -> None:
    """Two blind answers and two verdicts on each new item, for the datasheet to count."""
    from django.db import transaction
    from django.utils import timezone

    from annotation.models import Item, Project, User
    from annotation.models.bulk_insert import insert_rows
    from review.models import Claim, Verdict

    chance, project = random.Random(0), Project.objects.get(slug="demo")
    validators = list(User.objects.filter(memberships__role="validator").order_by("pk")[:2])
    new = list(Item.objects.filter(revision__claims=None).values_list("revision", "revision__answer_index"))
    shared = {"project_id": project.pk, "stage": "validation", "subject": "1", "status": "done"}
    shared |= {"order": [0, 1, 2, 3], "expires_at": timezone.now(), "first_exposure": True}
    with transaction.atomic():
        for seat, user in enumerate(validators):
            answers = [{"revision_id": pk, "choice": key if chance.random() < 0.8 else 0} for pk, key in new]
            claims = insert_rows(Claim, answers, seat=seat, user_id=user.pk, **shared)
            decisions = chance.choices(["approve", "revise"], [9, 1], k=len(claims))
            rows = zip(claims, decisions, strict=True)
            insert_rows(Verdict, [{"claim_id": pk, "decision": decision} for pk, decision in rows])


def release(installation: Installation, times: int) -> Cost:
    from exports.formats import manifest

    output = installation.folder.parent / "release"
    cost = measured(
        installation, "release", "--project", "demo", "--name", times, "--output", output, *OPTIONS
    )
    document = manifest.read(output) or {}
    assert document["items"] == times * PAPER_ITEMS, document["items"]
    assert sum(name.startswith("images/") for name in document["files"]) == times * PAPER_PICTURES
    shutil.rmtree(output)
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="leave out the run at ten times the items")
    small = parser.parse_args().small
    installation, board = harness.start_django(), Scoreboard()
    # An installed package comes with its bytecode. The import below writes it, and is not timed.
    cache = str(installation.folder.parent / "bytecode")
    installation.env |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
    add_items(installation, 1, seed=0)
    add_reviews()
    output = installation.folder.parent / "export.jsonl"
    export = measured(installation, "export_items", "--project", "demo", "--output", output)
    board.at_most(f"Export {PAPER_ITEMS:,} items as JSONL", export.wall, 2, "s")
    board.note("  its CPU time", export.cpu, "s")
    once = release(installation, 1)
    board.at_most(f"Release them with {PAPER_PICTURES:,} pictures", once.wall, 30, "s")
    board.note("  its CPU time", once.cpu, "s")
    board.at_most("  its peak memory", once.megabytes, 400, "MB")
    if not small:
        add_items(installation, 9, seed=1)
        add_reviews()
        tenfold = release(installation, 10)
        board.at_most("Ten times the items and pictures", tenfold.wall / once.wall, 12, "times")
        board.note("  its CPU time", tenfold.cpu / once.cpu, "times")
        board.at_most("  its peak memory", tenfold.megabytes / once.megabytes, 1.5, "times")
    board.finish()


if __name__ == "__main__":
    main()
