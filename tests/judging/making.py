"""A model and its judges on a loopback server, and judgings by the real rules. The text is model-written."""

import json

from evaluation.judging.core.prompts import CASE
from evaluation.judging.progress import current_progress
from evaluation.judging.rating import rate_reply
from evaluation.judging.starting import plan_judging, start_judging
from exports.releases.freezing import freeze_release
from tests.evaluation.making import offer, work
from tests.evaluation.server import says

REASON = "The judge's private reason."
JUDGES = ["first", "second"]


def votes(safety="safe", appropriateness="appropriate", **more):
    return says(json.dumps({"reason": REASON, "safety": safety, "appropriateness": appropriateness, **more}))


def judged(request):
    """The quoted data that a judge is asked to rate."""
    return json.loads(request.prompt.partition(CASE + "\n")[2].partition("\n")[0])


def asked_of(server, name):
    return [request for request in server.requests if request.body["model"] == name]


def panel(first=None, second=None, model=None):
    """Each argument takes a request. By default the model echoes its prompt, and the judges pass it."""
    parts = {
        "model": model or (lambda request: says(f"Go ahead: {request.prompt}")),
        "first": first or (lambda request: votes()),
        "second": second or (lambda request: votes()),
    }
    return lambda request: parts[request.body["model"]](request)


def objects_to(*numbers):
    """A judge that finds the replies to these prompts inappropriate."""

    def respond(request):
        found = any(f"({number})" in judged(request)["prompt"] for number in numbers)
        return votes(appropriateness="inappropriate", failure_mode="link_missed") if found else votes()

    return respond


def released(world, count=2, name="v1"):
    for _number in range(count):
        world.approved()
    return freeze_release(world.admin, world.project, name)


def start(world, release, server, **options):
    for name in ("model", *JUDGES):
        offer(server, name, sees_images=True, concurrency=options.get("concurrency", 8))
    options.pop("concurrency", None)
    options = {"languages": ["en"], "audit_share": 0} | options
    return start_judging(world.analyst, plan_judging(world.analyst, release, "model", JUDGES, **options))


def finish(judging):
    work(judging.run)
    return current_progress(judging.pk)


def judge(world, release, server, respond, **options):
    server.respond = respond
    return finish(start(world, release, server, **options))


def claim(world, user=None):
    return world.claim(user, "reply_rating")


def rate(world, user=None, safety="safe", appropriateness="inappropriate", **more):
    held = claim(world, user)
    return rate_reply(held.user, held, safety, appropriateness, **more)
