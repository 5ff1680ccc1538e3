"""Ask for 9,260 items in eleven more languages, and see what that does to claims and the editor.

Times are CPU times. Each request is also taken as a multiple of an empty one made straight after it, so that
a change in the machine's speed between "before" and "after" cancels out.
"""

import itertools
import resource
import statistics
import time
from collections.abc import Callable
from typing import Any

from benchmarks import harness
from benchmarks.harness import PAPER_ITEMS, Scoreboard

ROUNDS = 40
JSON = {"content_type": "application/json"}
Steps = dict[str, Callable[[], Any]]


def ask() -> None:
    """As the page does: the preview, the confirmation, and then the job."""
    from annotation.jobs.running import finish_job
    from annotation.models import Job, Locale

    client = harness.signed_in("demo-admin")
    locales = "".join(f"&ask-locales={locale.pk}" for locale in Locale.objects.all())
    address = f"/p/demo/translations/ask/?state=approved&ask-preview={locales}"
    assert client.get(address).status_code == 200
    assert client.post(address, {"as_of": "2999-01-01"}).status_code == 302
    job = finish_job(Job.objects.get(kind="ask_translations"))
    assert sum(job.result["asked"].values()) == 11 * PAPER_ITEMS, (job.error, job.result)


def daily_work() -> Steps:
    """That of India's team, whose queue of translations is about to fill."""
    validator, writer = harness.signed_in("in-validator"), harness.signed_in("in-annotator-1")
    record, count = next(harness.records(1, [("IN", "hi")], seed=2)), itertools.count(1)
    editor = writer.get("/p/demo/write/").url

    def validate() -> None:
        claim = validator.post("/api/projects/demo/claims/", {}, **JSON).json()["id"]
        validator.post(f"/api/claims/{claim}/answer/", {"choice": 0}, **JSON)
        verdict = {"decision": "revise", "defects": ["unclear-options"]}
        assert validator.post(f"/api/claims/{claim}/verdict/", verdict, **JSON).status_code in (200, 201)

    def save() -> None:
        number = next(count)
        typed = {
            "action": "save",
            "tab": "bench",
            "count": number,
            "question": f"{record.native.question} {number}",
        }
        assert writer.post(editor, typed, HTTP_ACCEPT="application/json").status_code == 200

    return {
        "A claim, an answer and a verdict": validate,
        "A save in the editor": save,
        "Opening the editor": lambda: writer.get(editor),
    }


def costs(steps: Steps) -> dict[str, tuple[float, float]]:
    """Each step's median in ms, and in empty requests."""
    client = harness.signed_in("demo-admin")

    def ms(work: Callable[[], Any]) -> float:
        start = time.process_time()
        work()
        return 1000 * (time.process_time() - start)

    medians = {}
    for name, step in steps.items():
        pairs = [(ms(step), ms(lambda: client.get("/api/ping/"))) for _ in range(ROUNDS)]
        own, empty = map(statistics.median, zip(*pairs, strict=True))
        medians[name] = own, own / empty
    return medians


def main() -> None:
    harness.start_django()
    project = harness.load_items(PAPER_ITEMS, "approved")
    harness.load_items(2 * ROUNDS, "in_review", locale="IN-hi", seed=1)
    assert project.locales.count() == 12
    board, steps = Scoreboard(), daily_work()
    before = costs(steps)
    asking = harness.timed(ask)
    board.at_most(f"Asking for {11 * PAPER_ITEMS:,} translations", asking.cpu, 60, "s")
    board.note("  by the clock", asking.wall, "s")
    # The whole process, which has also imported the items.
    board.at_most("Peak memory", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000, 500, "MB")
    for name, (ms, relative) in costs(steps).items():
        board.note(f"{name}: {before[name][0]:.1f} ms before, and now", ms, "ms")
        board.at_most("  against its usual time", relative / before[name][1], 1.5, "times")
    admin, writer = harness.signed_in("demo-admin"), harness.signed_in("in-annotator-1")
    for name, work in {
        "Taking a translation": lambda: writer.post("/p/demo/translate/"),
        "A translator's home page": lambda: writer.get("/p/demo/"),
        "An admin's home page": lambda: admin.get("/p/demo/"),
        "The item list": lambda: admin.get("/p/demo/items/"),
        "Progress, by country": lambda: admin.get("/p/demo/progress/"),
        "Progress of translations": lambda: admin.get("/p/demo/progress/translations/"),
    }.items():
        board.note(name, harness.median_ms(work, 5).cpu, "ms")
    board.finish()


if __name__ == "__main__":
    main()
