"""Real faults in the middle of real work. Each ends with `verify`, and with what the clients were told."""

import json
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from PIL import Image

from tests.evaluation.making import knows
from tests.evaluation.server import ModelServer
from tests.faults.gates import Gates
from tests.faults.stack import Stack
from tests.faults.team import ADMIN, AUTHOR, FIRST_CHUNK, PROJECT, QUESTIONS, Team, until

pytestmark = pytest.mark.either_database
PART_ANSWERED = "UPDATE ON evaluation_run", "OLD.done >= 10 AND NEW.done > OLD.done"
ROOM = 200_000


@pytest.fixture(scope="module")
def shared_team(tmp_path_factory):
    with ModelServer() as model_server, Stack(tmp_path_factory.mktemp("faults") / "data") as stack:
        model_server.respond = knows
        yield Team(stack, model_server)


@pytest.fixture
def team(shared_team):
    shared_team.stack.mend()
    shared_team.model_server.requests.clear()
    return shared_team


@pytest.fixture
def stack(team):
    return team.stack


@contextmanager
def in_the_middle(team, releases=1):
    """A release, a run, an import and a verdict are each half done, until the block ends."""
    team.review()
    team.write()
    claim, batch = team.answer(), team.upload()
    with ThreadPoolExecutor() as clients, Gates(team.stack.postgres) as gates:
        one_variant_built = gates.shut("UPDATE ON annotation_job", "NEW.result ? 'archives'")
        part_answered = gates.shut(*PART_ANSWERED)
        second_chunk = gates.shut("UPDATE ON annotation_batch", f"NEW.rows_done > {FIRST_CHUNK}")
        judged_but_unpaid = gates.shut("INSERT ON review_ledgerentry")

        for count in range(1, releases + 1):
            build = team.freeze()
            gates.reached(one_variant_built, by=count)
        run = team.evaluate()
        gates.reached(part_answered)
        loading = team.confirm(batch)
        gates.reached(second_chunk)
        verdict = clients.submit(team.approve, claim)
        gates.reached(judged_but_unpaid)

        assert team.admin(f"imports/{batch['id']}/")["created"] == FIRST_CHUNK
        stored = answered_so_far(team, run)
        yield SimpleNamespace(claim=claim, verdict=verdict, jobs=[build, loading], stored=stored)


def answered_so_far(team, run):
    prompts = team.stack.postgres.column(
        "SELECT prompt FROM evaluation_prediction WHERE run_id = %s", run["id"]
    )
    assert 10 <= len(prompts) < QUESTIONS
    return prompts


def assert_bought_once(team, stored):
    asked = Counter(request.prompt for request in team.model_server.requests)
    assert len(asked) == QUESTIONS
    assert {asked[prompt] for prompt in stored} == {1}


def attempts(stack, job):
    return stack.postgres.column("SELECT attempts FROM annotation_job WHERE id = %s", job["id"])[0]


@pytest.mark.parametrize("at_commit", [False, True], ids=["before the commit", "before the reply"])
def test_the_web_process_is_killed_as_it_takes_work_on(team, stack, at_commit):
    team.write()
    claim, batch, name = team.answer(), team.upload(5), f"cut-{at_commit:d}"
    calls = (team.approve, claim), (team.confirm, batch, 5), (team.freeze, name), (team.evaluate,)
    with ThreadPoolExecutor(4) as clients, Gates(stack.postgres) as gates:
        verdict = gates.shut("INSERT ON review_verdict", at_commit=at_commit)
        job = gates.shut("INSERT ON annotation_job", at_commit=at_commit)
        replies = [clients.submit(*call) for call in calls]
        gates.reached(verdict)
        gates.reached(job, by=3)
        stack.kill(stack.server)
    assert all(isinstance(reply.exception(), OSError) for reply in replies)
    stack.mend()

    # Nobody was told anything. Each change is there whole or not at all, and may be sent again.
    frozen = {each["name"]: each["sha256"] for each in team.listed("releases/") if each["name"] == name}
    begun = [run["id"] for run in team.listed("releases/first/runs/") if run["id"] not in team.runs]
    judged = team.admin(f"items/{claim['item']}/")["state"] == "approved"
    confirmed = team.admin(f"imports/{batch['id']}/")["job"]
    assert set(map(bool, (frozen, begun, judged, confirmed))) == {at_commit}
    team.releases |= frozen
    team.runs += begun
    for call, *arguments in calls[:2] if at_commit else calls:
        call(*arguments)
    team.check()


def test_the_web_process_and_the_workers_are_killed(team, stack):
    with in_the_middle(team) as work:
        stack.kill(stack.server, *stack.workers)
    assert isinstance(work.verdict.exception(), OSError)
    stack.mend_web()
    assert team.admin(f"items/{work.claim['item']}/")["state"] == "in_review"
    team.approve(work.claim)
    team.review()
    health = until(lambda: (now := stack.health())["workers"]["default"] == 0 and now)
    assert (health["http"], health["status"]) == (200, "degraded")
    stack.run("worker", "--check", expect=1)
    stack.mend()
    team.check()
    assert min(attempts(stack, job) for job in work.jobs) > 1
    assert_bought_once(team, work.stored)


def test_redis_loses_a_message_and_comes_back_empty(team, stack):
    # With all four of the workers' threads held, the next message stays in Redis.
    with in_the_middle(team, releases=2) as work:
        export = team.admin(f"{PROJECT}/exports/", {"format": "csv"})
        assert stack.redis.ask("LLEN", "nrityam.default")
        stack.redis.crash()
        stack.redis.start()
    work.verdict.result()
    assert team.finished(export)["state"] == "done"
    team.check()
    assert_bought_once(team, work.stored)


def test_everything_goes_on_while_redis_is_down(team, stack):
    stack.redis.crash()
    health = until(lambda: (now := stack.health())["broker"] == "unreachable" and now)
    assert (health["http"], health["status"]) == (200, "degraded")
    team.review()
    team.confirm(team.upload(5), 5)
    team.freeze()
    team.evaluate()
    team.check()
    assert team.admin(f"{PROJECT}/releases/first/results/")
    stack.redis.start()
    until(lambda: stack.health()["status"] == "ok")
    assert team.finished(team.admin(f"{PROJECT}/exports/", {"format": "csv"}))["state"] == "done"


def test_postgresql_crashes_and_no_other_process_needs_a_restart(team, stack):
    with in_the_middle(team) as work:
        stack.postgres.crash()
    assert "cannot use its database" in str(work.verdict.exception())
    assert (stack.health()["http"], stack.fetch(f"/api/{PROJECT}/items/", AUTHOR)[0]) == (503, 503)
    stack.postgres.start()
    team.approve(work.claim)
    team.check()
    assert min(attempts(stack, job) for job in work.jobs) > 1
    assert_bought_once(team, work.stored)
    until(lambda: stack.health()["status"] == "ok")
    stack.run("beat", "--check")


def test_the_disk_fills_up(team, stack, tmp_path):
    picture = tmp_path / "noise.png"
    Image.frombytes("RGB", (330, 330), random.Random(0).randbytes(3 * 330**2)).save(picture)
    source = {"locale": "IN-hi", "kind": "other", "licence": "CC0-1.0"}, None, [("image", picture)]

    def media():
        return {path for path in stack.folder.glob("media/**/*") if path.is_file()}

    before = media()
    with stack.full_disk(ROOM):
        replies = [
            stack.fetch(f"/api/{PROJECT}/sources/", AUTHOR, *source),
            stack.fetch(f"/api/{PROJECT}/imports/", ADMIN, files=team.table(600)),
        ]
        team.review()
    assert [(status, b"no space left" in content) for status, content in replies] == [(507, True)] * 2
    assert (media(), team.listed("sources/")) == (before, [])

    team.review(source_id=json.loads(stack.fetch(f"/api/{PROJECT}/sources/", AUTHOR, *source)[1])["id"])
    with stack.full_disk(ROOM):
        build = team.finished(team.freeze())
    assert (build["state"], "no space left" in build["error"]) == ("failed", True)
    assert stack.health()["jobs"]["failed_last_day"] == 1
    team.admin(f"jobs/{build['id']}/retry/", {})
    team.check()


def test_beat_has_a_worker_do_the_chores(stack):
    hasty = "from nrityam.serving import beat; beat.CHORE_SECONDS = 1; beat.run_beat()"
    beat, mark = stack.spawn("shell", "--no-imports", "--command", hasty), stack.folder / "chores-done"
    until(lambda: beat.pid in stack.heard_from())
    mark.unlink(missing_ok=True)
    until(mark.exists)
    beat.terminate()
    assert beat.wait(60) == 0


def test_a_worker_that_is_told_to_stop_hands_its_job_back(team, stack):
    with Gates(stack.postgres) as gates:
        part_answered = gates.shut(*PART_ANSWERED)
        team.evaluate()
        gates.reached(part_answered)
        for worker in stack.workers:
            worker.terminate()
        assert [worker.wait(60) for worker in stack.workers] == [0, 0]
    job = team.listed("jobs/")[0]
    assert (job["kind"], job["state"], attempts(stack, job)) == ("run", "queued", 0)


def test_the_logs_of_all_this_are_json_without_secrets(shared_team):
    stack = shared_team.stack
    text = stack.logs()
    assert all(json.loads(line)["level"] != "CRITICAL" for line in text.splitlines())
    assert '"message": "Job 1 done", "job": 1, "kind": "import"' in text
    tokens = [login["token"] for login in stack.logins.values()]
    assert not [each for each in (stack.postgres.password, stack.redis.password, *tokens) if each in text]
