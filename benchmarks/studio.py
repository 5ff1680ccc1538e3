"""The editor and the review screen on a slow line, and the live checks on a full project."""

import argparse
import itertools
import statistics
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks import harness
from benchmarks.harness import PAPER_ITEMS, Scoreboard
from tests.browser.studio import PHONE, Studio, launch
from tests.installation import Installation

SLOW_LINE = {"offline": False, "latency": 400, "downloadThroughput": 50_000, "uploadThroughput": 50_000}
WRITER, VALIDATOR = "in-annotator-1", "in-validator"
# Sinhala has long words, and three bytes to a letter.
LANGUAGE = "si"


def first_load(page: Any, url: str, usable: str) -> tuple[float, float]:
    """Kilobytes on the wire and seconds until the scripts have run, with an empty cache."""
    network, sizes = page.context.new_cdp_session(page), []
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", SLOW_LINE)
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    runs = []
    for _ in range(3):
        page.goto("about:blank")
        network.send("Network.clearBrowserCache")
        sizes.clear()
        page.goto(url, wait_until="networkidle")
        assert page.locator(usable).is_visible()
        ready = page.evaluate("performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd")
        runs.append((sum(sizes) / 1000, ready / 1000))
    return max(size for size, _ in runs), statistics.median(seconds for _, seconds in runs)


def screens(board: Scoreboard, installation: Installation) -> None:
    installation.serve()
    source = installation.call(WRITER, "projects/demo/sources/")["results"][0]["id"]
    claim = installation.call(VALIDATOR, "projects/demo/claims/", {})["id"]
    with sync_playwright() as playwright, Studio(installation, launch(playwright), "demo") as studio:
        for name, user, path, usable in (
            ("Editor", WRITER, f"write/bcdfghjkmnpq/?source={source}", "#editor[data-ready]"),
            ("Review, blind", VALIDATOR, f"/claims/{claim}/", "#blind"),
            ("Review, verdict", VALIDATOR, f"/claims/{claim}/", "#verdict"),
        ):
            if usable == "#verdict":
                installation.call(VALIDATOR, f"claims/{claim}/answer/", {"choice": 0})
            page = studio.open(user, "/account/language/", viewport=PHONE)
            page.locator(f'main [name=language][value="{LANGUAGE}"]').click()
            page.wait_for_selector(f'html[lang="{LANGUAGE}"]')
            size, seconds = first_load(page, studio.url(path), usable)
            board.at_most(f"{name}: first load", size, 60, "kB")
            board.at_most(f"{name}: usable at 400 kbit/s and 400 ms", seconds, 3, "s")


def live_checks(board: Scoreboard, items: int, typo: int) -> None:
    """Whole autosave requests that retype a stored question, so that the duplicate index has work to do."""
    client, count = harness.signed_in(WRITER), itertools.count(1)
    record = next(harness.records(1, [("IN", "hi")]))
    fields = {"action": "save", "tab": "bench", "answer_index": record.answer_index}
    for suffix, _language, wording in record.sides():
        fields |= {f"options{suffix}.{at}": text for at, text in enumerate(wording.options)}
    url = client.get(f"/p/demo/write/?source={_first_source()}").url

    def save() -> None:
        number = next(count)
        typed = {
            "question": record.native.question + "क" * (3 * typo + number % 3),
            "question_en": record.english.question[typo:],
        }
        reply = client.post(url, {**fields, **typed, "count": number}, HTTP_ACCEPT="application/json")
        assert "near-duplicate" in reply.json()["slots"]["question"]

    timing = harness.median_ms(save, 51)
    board.at_most(f"Autosave with all checks, {items:,} items in the country", timing.wall, 50, "ms")
    board.note("  its CPU time", timing.cpu, "ms")


def _first_source() -> str:
    from annotation.models import Source

    return Source.objects.order_by("pk")[0].public_id


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="leave out the run at 100,000 items")
    small = parser.parse_args().small
    installation, board = harness.start_django(), Scoreboard()
    harness.load_items(PAPER_ITEMS, "in_review", locale="IN-hi")
    board.compare_with(harness.empty_view_ms())
    live_checks(board, PAPER_ITEMS, typo=1)
    if not small:
        harness.load_items(100_000 - PAPER_ITEMS, "approved", locale="IN-hi", seed=1)
        live_checks(board, 100_000, typo=2)
    screens(board, installation)
    board.finish()


if __name__ == "__main__":
    main()
