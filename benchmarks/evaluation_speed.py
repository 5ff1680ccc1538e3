"""A stored run against a slow server."""

import random
from typing import Any

from benchmarks import harness
from tests.evaluation.slow_server import slow_server

MODELS, CONCURRENCY, DELAY = 7, 16, 0.1
ITEMS = 400


def request_rate(release: Any, items: int) -> float:
    """Between the first request that is not alone and the last, with every reply stored on the way."""
    from annotation.jobs.running import finish_job
    from evaluation.endpoints import offer_model
    from evaluation.providers import Options
    from evaluation.runs.scope import Scope
    from evaluation.runs.starting import start_runs

    with slow_server(DELAY) as server:
        offer_model("slow", "openai:m", Options(base_url=server.base_url("openai")), concurrency=CONCURRENCY)
        [run] = start_runs(release.created_by, release, ["slow"], Scope(limit=items))
        assert run.job and finish_job(run.job).result["predictions"] == 2 * items
    release.runs.update(hidden=True)
    assert server.most_at_once <= CONCURRENCY
    times = server.times[1:]
    return len(times) / (times[-1] + DELAY - times[0])


def store_random_runs(release: Any, models: int = MODELS) -> int:
    """Half of the replies are right, and the rest are guesses."""
    from annotation.models.bulk_insert import insert_rows
    from evaluation.models import Prediction
    from evaluation.runs.scope import Scope, pinned
    from evaluation.runs.starting import create_run

    chance, items = random.Random(0), pinned(release)
    for number in range(models):
        rows = []
        for pk, _position, record in items:
            for side in record.sides():
                knows, count = chance.random() < 0.5, len(side.wording.options)
                option = chance.randrange(count) if count and not knows else record.answer_index
                right = option == record.answer_index if count else knows and bool(side.wording.accepted)
                rows.append({"pin_id": pk, "language": side.language, "option": option, "correct": right})
        ended = {"spec": f"openai:{number}", "state": "done", "done": len(rows)}
        run = create_run(release.created_by, release, f"model {number}", Scope(), **ended)
        insert_rows(
            Prediction, rows, run_id=run.pk, round=1, variant="plain", outcome="answered", prompt="x" * 400
        )
    return models * len(rows)


def main() -> None:
    harness.start_django()

    from annotation.models import User
    from exports.releases.freezing import freeze_release

    project, board = harness.load_items(ITEMS, "approved"), harness.Scoreboard()
    release = freeze_release(User.objects.get(username="demo-admin"), project, "v1")
    share = 100 * request_rate(release, ITEMS) / (CONCURRENCY / DELAY)
    board.at_least("A stored run, 16 at a time, of the ideal rate", share, 80, "%")
    board.finish()


if __name__ == "__main__":
    main()
