"""A validator's claims over HTTP, beside each kind of long work in a project that has lived. By the clock."""

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks import harness, lived, traffic
from benchmarks.picture_memory import draw
from tests.installation import Installation, wait_for

P95_MS, LONGEST_MS = 250, 1000
ADMIN, PROJECT = "demo-admin", "projects/demo"
STRATIFIED = {"max_rate": 0.01, "stratify_by": "locale"}
PAGES = ("quality/", "progress/", f"releases/{lived.RELEASE}/results/", "items/?q=kapi")


def prepare(count: int) -> tuple[int, int]:
    """An import to undo, and a spot check that failed."""
    from annotation.models import Batch, User
    from review.quality.samples import Design, draw_sample
    from review.reviewing.claims import answer_claim, claim_next
    from review.reviewing.verdicts import record_verdict

    project, analyst = harness.load_items(count, "draft", seed=1), User.objects.get(username="demo-analyst")
    for sample in project.samples.all():
        harness.signed_in(ADMIN).post(
            f"/api/samples/{sample.pk}/abandon/", {"reason": "Done."}, "application/json"
        )
    sample = draw_sample(analyst, project, Design(size=1, limits={"modality": "text"}))
    claim = claim_next(analyst, project.pk, "spot_check")
    assert claim
    answer_claim(analyst, claim, 0 if claim.order else "An answer")
    record_verdict(analyst, claim, "reject", note="Wrong.")
    return Batch.objects.latest("pk").pk, sample.pk


def long_work(server: Installation, batch: int, sample: int) -> dict[str, Callable[[], Any]]:
    picture = server.folder.parent / "largest.png"
    draw("PNG", picture)

    def together(work: Callable[[Any], Any], arguments: Sequence[Any]) -> None:
        with ThreadPoolExecutor(4) as people:
            list(people.map(work, arguments))

    def upload(credit: str) -> None:
        facts = {"locale": "IN-hi", "kind": "other", "licence": "CC0-1.0", "credit": credit}
        server.call(ADMIN, f"{PROJECT}/sources/", facts, files=[("image", picture)])

    def download() -> None:
        assert server.fetch(f"/api/{PROJECT}/tables/audit.xlsx", ADMIN)[0] == 200

    def build() -> None:
        wait_for(
            lambda: all(job["finished_at"] for job in server.call(ADMIN, f"{PROJECT}/jobs/")["results"]), 900
        )

    return {
        "nothing": lambda: time.sleep(3),
        "four people opening slow pages": lambda: together(
            lambda path: server.call(ADMIN, f"{PROJECT}/{path}"), PAGES * 3
        ),
        "four largest pictures": lambda: together(upload, "ABCD"),
        "the audit log as XLSX": download,
        "drawing a spot check": lambda: server.call(ADMIN, f"{PROJECT}/samples/", STRATIFIED),
        "a freeze": lambda: server.call(ADMIN, f"{PROJECT}/releases/", {"name": "timed"}),
        "its build": build,
        "an undo": lambda: server.call(ADMIN, f"imports/{batch}/undo/", {}),
        "sending a batch back": lambda: server.call(ADMIN, f"samples/{sample}/send-back/", {}),
    }


def getting_ahead(board: harness.Scoreboard, count: int) -> None:
    """With a quorum of 2, one validator has given a verdict on all but the last few of a queue."""
    from django.utils import timezone

    from annotation.models import User
    from annotation.models.bulk_insert import insert_rows
    from review.models import Claim

    project = harness.load_items(count, "in_review", locale="TH-th", seed=2)
    type(project).objects.update(quorum=2)
    user, client = User.objects.get(username="th-validator"), harness.signed_in("th-validator")

    def claim() -> None:
        assert client.post(f"/api/{PROJECT}/claims/", {}, "application/json").status_code == 200
        Claim.objects.filter(user=user, status="live").update(status="lapsed")

    before = harness.median_ms(claim)
    waiting = project.items.filter(locale__country="TH", state="in_review").order_by("state_since", "pk")
    rows = [
        {"revision_id": pk, "subject": str(round)} for pk, round in waiting.values_list("revision", "round")
    ]
    done = {"stage": "validation", "seat": 0, "status": "done", "order": [], "expires_at": timezone.now()}
    insert_rows(Claim, rows[:-5], project_id=project.pk, user_id=user.pk, **done)
    label = f"A claim with {len(rows) - 5:,} verdicts of a lead, {before.cpu:.0f} ms with none, CPU"
    board.at_most(label, harness.median_ms(claim).cpu, 2 * round(before.cpu), "ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    lived.add_arguments(parser)
    options = parser.parse_args()
    server, board = lived.start_lived(options.scale, options.kept), harness.Scoreboard()
    from annotation.models import Item

    count = Item.objects.filter(original=None).count()
    harness.load_items(1000, "in_review", locale="IN-hi", seed=3)
    work = long_work(server, *prepare(count))
    server.serve()
    work["four people opening slow pages"]()
    for label, meanwhile in work.items():
        person = traffic.with_token(server.url, server.logins["in-validator"]["token"])
        seconds = traffic.crowd([person], meanwhile, (0.02, 0.1))
        times = person.times["claim"]
        assert not person.failures, person.failures
        board.note(
            f"Beside {label} ({seconds:.0f} s, {len(times)} claims): median", statistics.median(times), "ms"
        )
        board.at_most("  p95", traffic.percentile([person], 95, ["claim"]), P95_MS, "ms")
        board.at_most(
            "  the longest claim, answer or verdict", traffic.percentile([person], 100), LONGEST_MS, "ms"
        )
    server.stop()
    getting_ahead(board, count // 12)
    board.finish()


if __name__ == "__main__":
    main()
