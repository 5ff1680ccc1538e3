"""`nrityam serve` over HTTP: one person, 36 at once, beside jobs, at ten times the items, and at rest.

It runs on PostgreSQL and Redis when DATABASE_URL and REDIS_URL are set.
"""

import argparse
import subprocess
import time
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from annotation.files import write_records
from benchmarks import harness, release_speed, traffic
from benchmarks.harness import PAPER_ITEMS, Scoreboard
from benchmarks.traffic import Person, percentile
from tests.installation import Installation, wait_for

ADMIN = "demo-admin"
QUEUE = [("IN", "hi")]
PEOPLE = 36
ROUNDS = 200
FLAT_OUT_SECONDS = 15
REST_SECONDS = 10
# Seconds before each step. Real validators take several times as long.
HUMAN_PAUSE = (1.0, 5.0)
# How many of a question's first letters are searched for.
SEARCHES = {"one match": 6, "dozens of matches": 4, "thousands of matches": 2}


def question_file(installation: Installation, count: int, seed: int) -> Path:
    path = installation.folder.parent / f"questions-{seed}.csv"
    write_records(harness.records(count, QUEUE, seed), path, "csv", 4)
    return path


def fill_queue(installation: Installation, count: int) -> None:
    path = question_file(installation, count, seed=5)
    installation.run("import_items", path, "--project", "demo", "--author", ADMIN, "--state", "in_review")
    if url := installation.env.get("DATABASE_URL"):
        # As autovacuum would within a minute, so that the figures do not depend on when it comes.
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute("VACUUM ANALYZE")


def validator(installation: Installation) -> Person:
    return traffic.with_token(installation.url, installation.logins["in-validator"]["token"])


def hire() -> list[str]:
    from annotation.models import Locale, User
    from annotation.people import accounts, team

    admin, locale = User.objects.get(username=ADMIN), Locale.objects.get(country=QUEUE[0][0])
    roles = {"role": "validator", "locale": locale}
    members = [
        team.add_member(admin, locale.project, username=f"validator-{n}", **roles) for n in range(PEOPLE)
    ]
    return [accounts.create_token(membership.user, "Benchmark")[1] for membership, _link in members]


def one_person(installation: Installation, board: Scoreboard) -> None:
    person = validator(installation)
    for _ in range(ROUNDS):
        person.ask("empty", "/api/ping/")
        person.validate()
    board.compare_with(percentile([person], 50, ["empty"]))
    for step in traffic.STEPS:
        board.note(f"One person, by the API: {step}, p50", percentile([person], 50, [step]), "ms")


def searching(installation: Installation, board: Scoreboard) -> None:
    cookie = harness.signed_in(ADMIN).cookies["sessionid"].value
    person = Person(installation.url, {"Cookie": f"sessionid={cookie}"})
    for record in harness.records(30, QUEUE, seed=5):
        for step, letters in SEARCHES.items():
            assert b'class="row-main"' in person.ask(
                step, f"/p/demo/items/?q={record.english.question[:letters]}"
            )
    for step in SEARCHES:
        board.at_most(f"Item list, a search with {step}, p50", percentile([person], 50, [step]), 40, "ms")


def account_for(people: list[Person], board: Scoreboard) -> None:
    from annotation.models import Item

    given = Counter(item for person in people for item in person.claimed)
    finished = [item for person in people for item in person.items]
    failures = [failure for person in people for failure in person.failures]
    print(*failures[:3], sep="\n", end="\n" if failures else "")
    board.at_most("  errors", len(failures), 0, "")
    board.at_most("  items given to more than one person", sum(n > 1 for n in given.values()), 0, "")
    approved = Item.objects.filter(public_id__in=finished, state="approved").count()
    board.at_most("  acknowledged verdicts that are not stored", len(finished) - approved, 0, "")


def flat_out(installation: Installation, tokens: list[str], board: Scoreboard) -> None:
    people = [traffic.with_token(installation.url, token) for token in tokens]
    seconds = traffic.crowd(people, lambda: time.sleep(FLAT_OUT_SECONDS), (0, 0))
    done = sum(len(person.items) for person in people)
    board.at_least(f"{PEOPLE} people flat out: whole validations", done / seconds, 25, "/s")
    board.at_most("  p95 of a request", percentile(people, 95), 1000, "ms")
    account_for(people, board)


def beside_jobs(installation: Installation, tokens: list[str], board: Scoreboard) -> None:
    def finished(batch: int) -> bool:
        time.sleep(0.5)
        job = installation.call(ADMIN, f"imports/{batch}/")["job"]
        assert not job or job["state"] != "failed", job
        return not job or job["state"] == "done"

    def built() -> bool:
        time.sleep(0.5)
        release = installation.call(ADMIN, "projects/demo/releases/load/")
        assert release["job"]["state"] != "failed", release["job"]
        return bool(release["ready"])

    def jobs() -> None:
        batch = installation.call(ADMIN, "projects/demo/imports/", files=[("files", path)])["id"]
        wait_for(lambda: finished(batch))
        installation.call(ADMIN, f"imports/{batch}/", {"state": "in_review"}, method="PATCH")
        installation.call(ADMIN, f"imports/{batch}/check/", {})
        wait_for(lambda: finished(batch))
        installation.call(ADMIN, f"imports/{batch}/confirm/", {})
        installation.call(ADMIN, "projects/demo/releases/", {"name": "load"})
        wait_for(lambda: finished(batch) and built(), 600)
        assert installation.call(ADMIN, f"imports/{batch}/")["created"] == PAPER_ITEMS

    release_speed.add_items(installation, 1, seed=0)
    path = question_file(installation, PAPER_ITEMS, seed=6)
    people = [traffic.with_token(installation.url, token) for token in tokens]
    seconds = traffic.crowd(people, jobs, HUMAN_PAUSE)
    board.at_most("At human pace, during an import and a release, p95", percentile(people, 95), 500, "ms")
    board.note("  slowest request", percentile(people, 100), "ms")
    board.note("  the jobs took", seconds, "s")
    account_for(people, board)


def tenfold(installation: Installation, board: Scoreboard) -> None:
    """Two servers take turns, so that a change in the machine's speed meets both."""
    large = harness.scratch_installation()
    fill_queue(large, 10 * PAPER_ITEMS)
    if url := large.env.get("REDIS_URL"):
        large.env["REDIS_URL"] = urlsplit(url)._replace(path="/9").geturl()
    large.serve()
    pair = validator(installation), validator(large)
    for _ in range(ROUNDS):
        for person in pair:
            person.validate()
    for step in ("claim", "verdict"):
        few, many = (percentile([person], 50, [step]) for person in pair)
        board.at_most(f"At {10 * PAPER_ITEMS:,} items: {step}, p50", many / few, 1.5, "times")
    large.stop()


def resident_megabytes(installation: Installation) -> float:
    """Pages that the two processes share are counted twice."""
    pids = f"{installation.server.pid},{installation.worker_pid()}"
    sizes = subprocess.check_output(["ps", "-o", "rss=", "-p", pids], text=True).split()
    return sum(map(int, sizes)) * 1024 / 1e6


def restart(installation: Installation, board: Scoreboard) -> None:
    installation.stop()
    start = time.perf_counter()
    installation.serve()
    assert installation.fetch("/login/")[0] == 200
    board.at_most("Restart to first page", time.perf_counter() - start, 4, "s")
    validator(installation).validate()
    time.sleep(REST_SECONDS)
    board.note("Idle memory of web and worker", resident_megabytes(installation), "MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="leave out the run at ten times the items")
    small = parser.parse_args().small
    installation, board = harness.start_django(), Scoreboard()
    fill_queue(installation, PAPER_ITEMS)
    tokens = hire()
    installation.serve()
    one_person(installation, board)
    searching(installation, board)
    if not small:
        tenfold(installation, board)
    flat_out(installation, tokens, board)
    beside_jobs(installation, tokens, board)
    board.note("Memory of web and worker just after all this", resident_megabytes(installation), "MB")
    restart(installation, board)
    installation.run("verify")
    board.finish()


if __name__ == "__main__":
    main()
