"""A spot check of a large project, and the quality pages behind it. These have no target.

python -m benchmarks.spot_checks [--items N]
"""

import argparse
import statistics
import time
from collections import defaultdict
from typing import Any

from benchmarks import harness

ROUNDS = 60


def work(client: Any, stage: str) -> dict[str, float]:
    """The median CPU time of each step, in ms."""
    spent = defaultdict(list)

    def post(step: str, path: str, body: dict[str, Any]) -> Any:
        start = time.process_time()
        reply = client.post(f"/api/{path}/", body, content_type="application/json")
        spent[step].append(1000 * (time.process_time() - start))
        assert reply.status_code == 200, reply.content
        return reply.json()

    for _ in range(ROUNDS):
        claim = post("claim", "projects/demo/claims", {"stage": stage})["id"]
        post("answer", f"claims/{claim}/answer", {"choice": 0})
        post("verdict", f"claims/{claim}/verdict", {"decision": "approve", "note": "Checked."})
    return {step: statistics.median(times) for step, times in spent.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=10 * harness.PAPER_ITEMS, help="at least 2,000")
    count = parser.parse_args().items
    harness.start_django()
    harness.load_items(count // 2, "in_review")
    harness.load_items(count // 2, "approved", seed=1)
    board = harness.Scoreboard()
    board.compare_with(harness.empty_view_ms())
    analyst = harness.signed_in("demo-analyst")
    design = {"size": 299, "stratify_by": "locale"}
    drawing = harness.timed(lambda: analyst.post("/api/projects/demo/samples/", design, "application/json"))
    board.note("drawing 299 by country, CPU", 1000 * drawing.cpu, "ms")
    for step, ms in work(analyst, "spot_check").items():
        board.note(f"spot check {step}, median CPU", ms, "ms")
    for path in ("", "quality/", "quality/shortcuts/"):
        timing = harness.median_ms(lambda path=path: analyst.get(f"/p/demo/{path}"), times=3)  # type: ignore[misc]
        board.note(f"analyst's /{path}, median CPU", timing.cpu, "ms")
    board.finish()


if __name__ == "__main__":
    main()
