"""The defects that an audit finds in a published benchmark, through the real queue, and what a claim costs.

Human labels are replayed as verdicts, each only once its item has been claimed and answered. The ranking's
weights were chosen on these subjects: `audit_weights` gives the figure for subjects that were held out.
"""

import argparse
import contextlib
import io
import statistics
import time
from typing import Any

import numpy as np

from benchmarks import audit_weights, harness
from benchmarks.audit_weights import FOLDER
from benchmarks.evaluation_speed import store_random_runs

TARGETS = {0.1: 52, 0.2: 68}
ROUNDS = 40


def review(client: Any, slug: str, stage: str, verdict_of: Any) -> tuple[str, list[float]]:
    """Returns the item's id, and the CPU milliseconds of the claim, the answer and the verdict."""
    times = []

    def post(path: str, body: dict[str, Any]) -> Any:
        began = time.process_time()
        reply = client.post(f"/api/{path}/", body, "application/json")
        times.append(1000 * (time.process_time() - began))
        assert reply.status_code == 200, reply.content
        return reply.json()

    claim = post(f"projects/{slug}/claims", {"stage": stage})
    post(f"claims/{claim['id']}/answer", {"choice": 0})
    post(f"claims/{claim['id']}/verdict", {"note": "Replayed.", **verdict_of(claim["item"])})
    return claim["item"], times


def recall(board: harness.Scoreboard) -> None:
    from django.core.management import CommandError, call_command

    from annotation.models import User
    from annotation.people.team import add_member
    from annotation.projects import configuration
    from evaluation.audit.opening import open_audit
    from exports.releases.freezing import freeze_release

    admin = User.objects.get(username="demo-admin")
    project = configuration.create_project(admin, slug="published", name="Published")
    configuration.save_row(admin, project, configuration.LOCALES, {"country": "US", "language": "en"})
    add_member(admin, project, username="auditor", role="analyst")
    where: dict[str, Any] = {"project": project.slug, "stdout": io.StringIO(), "stderr": io.StringIO()}
    # One question has two equal options. It stays a draft, so both commands end with an error.
    with contextlib.suppress(SystemExit):
        call_command(
            "import_items",
            FOLDER / "items.jsonl",
            locale="US-en",
            state="approved",
            author=admin.username,
            **where,
        )
    release = freeze_release(admin, project, "v1")
    with contextlib.suppress(CommandError):
        call_command("import_predictions", FOLDER / "predictions.jsonl", release="v1", **where)
    assert release.runs.count() == 10
    open_audit(admin, release)

    labels = {line["id"]: line["label"] != "ok" for line in audit_weights.lines("labels")}
    ids = dict(project.items.values_list("public_id", "external_id"))
    board.note(
        f"Items released, of {len(labels)} with {sum(labels.values())} defects", release.item_count, ""
    )

    def verdict_of(item: str) -> dict[str, Any]:
        return {"decision": "revise" if labels[ids[item]] else "approve"}

    client = harness.signed_in("auditor")
    order = [
        review(client, project.slug, "audit", verdict_of)[0] for _ in range(int(len(labels) * max(TARGETS)))
    ]
    ours = np.cumsum([labels[ids[item]] for item in order]) / sum(labels.values())
    data, rng = audit_weights.load(), np.random.default_rng(0)
    others = {
        "Most models wrong": audit_weights.found(data, audit_weights.most_models_wrong(data)),
        "Random order": np.mean(
            [audit_weights.found(data, rng.permutation(len(labels))) for _ in range(200)], axis=0
        ),
    }
    for share, target in TARGETS.items():
        last = int(len(labels) * share) - 1
        board.at_least(f"Defects found in {share:.0%} of the items", 100 * ours[last], target, "%")
        for name, found in others.items():
            board.note(f"  {name}", 100 * found[last], "%")


def claim_cost(board: harness.Scoreboard, items: int) -> None:
    from django.db import transaction

    from annotation.models import User
    from evaluation.audit.opening import open_audit
    from exports.releases.freezing import freeze_release

    admin, project = User.objects.get(username="demo-admin"), harness.load_items(items, "approved")
    release = freeze_release(admin, project, "v1")
    harness.load_items(500, "in_review", locale="IN-hi", seed=1)
    with transaction.atomic():
        answers = store_random_runs(release)
    opening = harness.timed(lambda: open_audit(admin, release))
    board.note(f"Opening an audit of {items:,} items and {answers:,} answers", opening.cpu, "s of CPU")
    client = harness.signed_in("in-validator")
    costs: dict[str, list[list[float]]] = {"validation": [], "audit": []}
    for number in range(ROUNDS):
        verdict = {"decision": "approve" if number % 3 else "revise"}
        for stage, rounds in costs.items():
            rounds.append(review(client, "demo", stage, lambda _item, verdict=verdict: verdict)[1])
    ordinary, audit = (
        [statistics.median(step) for step in zip(*each, strict=True)] for each in costs.values()
    )
    for step, usual, own in zip(("claim", "answer", "verdict"), ordinary, audit, strict=True):
        board.note(f"An audit's {step}, where a validation's takes {usual:.1f}", own, "ms of CPU")
    board.at_most("An audit's claim, against an ordinary one", audit[0] / ordinary[0], 2, "times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--items", type=int, default=10 * harness.PAPER_ITEMS, help="for the claim's cost; 0 skips it"
    )
    items = parser.parse_args().items
    if not FOLDER.is_dir():
        parser.error("the test data folder is absent: set NRITYAM_TEST_DATA")
    harness.start_django()
    board = harness.Scoreboard()
    recall(board)
    if items:
        claim_cost(board, items)
    board.finish()


if __name__ == "__main__":
    main()
