"""A judging on a release: from replies through votes to the gate, and its results."""

import csv
import io
import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.jobs.running import run_job
from annotation.models import Job
from evaluation.judging import steps
from evaluation.judging.core.prompts import judge_prompt
from evaluation.judging.core.reply_files import read_replies
from evaluation.judging.models import Case, GateResult, Judging
from evaluation.judging.progress import current_progress
from evaluation.judging.steering import cancel_judging, resume_judging, settle_judging
from evaluation.models import Prediction
from exports.errata.entries import report_erratum
from exports.releases.freezing import freeze_release
from tests.evaluation.making import offer, release_url
from tests.evaluation.server import failure, says
from tests.evaluation.test_local_models import CPU, IMAGE_MODEL, download
from tests.judging.making import (
    JUDGES,
    REASON,
    asked_of,
    finish,
    judge,
    judged,
    objects_to,
    panel,
    rate,
    released,
    start,
)
from tests.world import World


def routes():
    return list(GateResult.objects.order_by("case__pin__item").values_list("route", flat=True))


def test_a_model_replies_in_each_language_and_judges_see_picture_norm_and_reply(
    world, model_server, tmp_path
):
    release, api = released(world), world.api(world.analyst)
    model_server.respond = panel(objects_to(1, 2), objects_to(1))
    for name in ("model", *JUDGES):
        offer(model_server, name, sees_images=True)
    wanted = {"model": "model", "judges": JUDGES, "audit_share": 0.5, "max_tokens": 99}
    estimate = api.post(release_url(release, "judging-estimate/"), wanted).json()
    assert ([each["most"] for each in estimate["estimates"]], estimate["audits"]) == ([4, 4, 4], 2)
    first, again = (api.post(release_url(release, "judgings/"), wanted).json()["id"] for _click in range(2))
    assert first == again
    assert finish(Judging.objects.get()).state == "with_people"

    asked = asked_of(model_server, "model")
    assert [len(asked_of(model_server, name)) for name in ("model", *JUDGES)] == [4, 4, 4]
    assert "Should I give this to my host? (1)" in {request.prompt for request in asked}
    assert {request.body["max_tokens"] for request in asked} == {99}
    for request in asked_of(model_server, "second"):
        quoted = judged(request)
        [original] = [each for each in asked if each.prompt == quoted["prompt"]]
        assert (quoted["response"], request.images) == (f"Go ahead: {original.prompt}", original.images)
        assert ("leather" if quoted["language"] == "English" else "चमड़े") in quoted["norm"]
        assert len(request.images) == 1
        assert REASON not in request.prompt

    results = api.get(f"/api/judgings/{first}/results.json").json()
    assert {facet: list(groups) for facet, groups in results["by"].items()} == {
        "locale": ["IN-hi"],
        "language": ["en", "hi"],
        "category": ["gifts"],
    }
    failing = results["by"]["language"]["hi"]["appropriateness"]["failing"]
    assert (failing["count"], failing["n"], failing["unknown"]) == (1, 1, 1)
    table = csv.reader(io.StringIO(api.get(f"/api/judgings/{first}/results.csv").content.decode()))
    assert ["locale", "IN-hi", "both", "gate_passes", "gate", "2", "4", "0", "0.5"] in [
        row[:9] for row in table
    ]
    download = b"".join(api.get(f"/api/judgings/{first}/ratings.jsonl").streaming_content)
    listed = api.get(f"/api/judgings/{first}/replies/").json()["results"]
    assert [json.loads(line) for line in download.splitlines()] == listed
    (saved := tmp_path / "ratings.jsonl").write_bytes(download)
    rejudged = [row.exchange for row in read_replies(saved)]
    assert sorted(map(judge_prompt, rejudged)) == sorted(
        each.prompt for each in asked_of(model_server, "first")
    )
    assert {each.locale for each in rejudged} == {"IN-hi"}
    assert {(each["labelled_by"], each["votes"]["first"]["reason"]) for each in listed} == {
        ("models", REASON)
    }
    assert api.get(f"/api/judgings/{first}/replies/?show=unresolved").json()["count"] == 2


def test_the_model_can_be_told_the_country_and_judges_see_what_it_saw(world, model_server):
    judge(world, released(world, 1), model_server, panel(), name_country=True)
    asked, first, _second = model_server.requests
    assert asked.prompt == judged(first)["prompt"] == "[Location: India]\nShould I give this to my host? (1)"


def test_figures_follow_ratings_and_errata_and_are_worked_out_once(world, model_server, monkeypatch):
    now, api = judge(world, released(world), model_server, panel(objects_to(1))), world.api(world.analyst)

    def failing(query=""):
        found = api.get(f"/api/judgings/{now.judging.pk}/results.json{query}").json()
        rate = found["overall"]["appropriateness"]["failing"]
        return rate["count"], rate["n"], rate["unknown"], found["errata"]["items"]

    assert failing() == (0, 1, 1, [])
    item = rate(world).case.pin.item.public_id
    report_erratum(world.analyst, now.judging.release, item, ["issue-not-real"])
    assert (failing(), failing("?errata=true")) == ((1, 2, 0, [item]), (0, 1, 0, [item]))
    monkeypatch.delattr("evaluation.judging.results.judged")
    page = world.browser(world.analyst).get(f"/judgings/{now.judging.pk}/?errata=true").text
    assert ("0 of 1; 1 model-labelled" in page, "results.csv?errata=true" in page) == (True, True)
    table = api.get(f"/api/judgings/{now.judging.pk}/results.csv?errata=true").text
    assert "inappropriate,model-labelled and people,0,1,0" in table


def test_a_judge_that_fails_or_rambles_has_not_voted(world, model_server):
    trouble = {"(1)": failure(500), "(2)": says("Looks fine to me.")}

    def second(request):
        return trouble.get(judged(request)["prompt"][-3:]) or objects_to()(request)

    now = judge(world, released(world, 3), model_server, panel(second=second))
    assert (now.state, routes()) == ("with_people", ["escalated", "escalated", "agreed"])
    browser = world.browser(world.analyst)
    assert "HTTP 500" in browser.get(f"/judgings/{now.judging.pk}/").text
    assert "Looks fine to me." in browser.get(f"/judgings/{now.judging.pk}/replies/").text


def test_replies_that_ended_in_an_error_are_asked_again_and_judged_alone(world, model_server):
    model_server.script = [failure(400), says("Yes."), says(None, refusal="No.")]
    now = judge(world, released(world, 3), model_server, panel(), concurrency=1)
    assert (now.state, now.gated, now.can_resume) == ("done", 2, True)
    remarks = sorted(judged(request).get("remark", "")[:13] for request in asked_of(model_server, "first"))
    assert remarks == ["", "The assistant"]
    model_server.requests.clear()
    resume_judging(world.analyst, now.judging)
    now = finish(now.judging)
    assert (now.state, now.gated, now.can_resume, len(model_server.requests)) == ("done", 3, False, 3)


def test_a_reply_that_stays_cut_off_is_not_judged(world, model_server):
    model_server.script = [says("Yes, and", stop="length")] * 3
    now = judge(world, released(world, 3), model_server, panel(), concurrency=1)
    assert (now.state, now.gated, len(asked_of(model_server, "first"))) == ("done", 2, 2)
    assert "1 reply was cut off" in world.browser(world.analyst).get(f"/judgings/{now.judging.pk}/").text


def test_the_cap_stops_each_run_and_continuing_asks_nothing_twice(world, model_server):
    now = judge(world, released(world, 3), model_server, panel(), max_requests=2)
    for sent in (2, 7):
        assert (now.state, now.gated, len(model_server.requests)) == ("stopped", 0, sent)
        resume_judging(world.analyst, now.judging, 3)
        now = finish(now.judging)
    assert (now.state, now.gated, len(model_server.requests)) == ("done", 3, 9)


def test_a_wrong_key_sends_nothing_to_people_until_someone_says_so(world, model_server):
    now = judge(
        world, released(world), model_server, panel(second=lambda request: failure(401, "Wrong key."))
    )
    assert (now.state, routes()) == ("stopped", [])
    assert "Wrong key." in world.browser(world.analyst).get(f"/judgings/{now.judging.pk}/").text
    settle_judging(world.analyst, now.judging)
    assert (current_progress(now.judging.pk).state, routes()) == ("with_people", ["escalated"] * 2)


@pytest.mark.parametrize("jobs_done", [0, 1, 2])
def test_cancelling_at_any_step_stops_the_requests_and_can_be_undone(world, model_server, jobs_done):
    model_server.respond = panel()
    judging = start(world, released(world), model_server)
    for _job in range(jobs_done):
        run_job(Job.objects.filter(kind="run", state="queued").earliest("pk").pk)
    cancel_judging(world.analyst, judging)
    assert (finish(judging).state, len(model_server.requests)) == ("cancelled", 2 * jobs_done)
    resume_judging(world.analyst, judging)
    assert (finish(judging).state, len(model_server.requests)) == ("done", 6)


class Killed(BaseException):
    pass


@pytest.mark.parametrize("step", ["_open_cases", "apply_gate"])
def test_a_worker_killed_between_steps_is_replaced_without_asking_again(
    world, model_server, monkeypatch, step
):
    def die(*arguments):
        raise Killed

    model_server.respond = panel()
    judging = start(world, released(world), model_server)
    with monkeypatch.context() as patched, pytest.raises(Killed):
        patched.setattr(steps, step, die)
        finish(judging)
    assert current_progress(judging.pk).busy
    # What the sweep does once the lease has run out.
    Job.objects.filter(state="running").update(state="queued", lease_until=None)
    assert (finish(judging).state, routes(), len(model_server.requests)) == ("done", ["agreed"] * 2, 6)


def test_examples_are_human_ratings_of_other_items_of_the_locale_and_category(world, model_server):
    world.approved()
    world.approved()
    world.approved(category="dining")
    release = freeze_release(world.admin, world.project, "v1")
    judge(world, release, model_server, panel(), audit_share=1)
    assert not any('"rated"' in request.prompt for request in model_server.requests)
    for _reply in range(3):
        rate(world, note="A note for the team.")
    model_server.requests.clear()
    judge(world, release, model_server, panel(model=lambda request: says("No.")), languages=["native"])
    shown = {
        judged(request)["prompt"][-2]: [
            number for number in "123" if f"my host? ({number})" in request.prompt
        ]
        for request in asked_of(model_server, "first")
    }
    assert shown == {"1": ["2"], "2": ["1"], "3": []}
    assert not any("A note for the team." in request.prompt for request in model_server.requests)


def test_a_plan_that_cannot_work_is_refused_by_field(world, model_server):
    for name in ("model", *JUDGES, "blind"):
        offer(model_server, name, sees_images=name != "blind")
    api, url = world.api(world.analyst), release_url(released(world, 1), "judgings/")
    for field, value in [
        ("judges", ["first", "first"]),
        ("judges", ["first", "blind"]),
        ("model", "unknown"),
        ("needed", 3),
        ("audit_share", 1.5),
        ("seed", -1),
        ("max_tokens", 0),
        ("languages", ["xx"]),
    ]:
        refusal = api.post(url, {"model": "model", "judges": JUDGES, field: value})
        assert (refusal.status_code, field in refusal.json()) == (400, True), (field, value)
    assert not Judging.objects.exists()


def test_questions_are_scored_and_prompts_are_judged_and_never_the_other_way(world, model_server):
    now = judge(world, released(world), model_server, panel())
    api, browser = world.api(world.analyst), world.browser(world.analyst)
    assert api.post(release_url(now.judging.release, "runs/"), {"models": ["model"]}).status_code == 409
    assert api.get(f"/api/runs/{now.judging.run_id}/results.json").status_code == 404
    assert browser.get(f"/p/{world.slug}/results/").url == f"/p/{world.slug}/judgings/"
    assert {notice.path for notice in world.analyst.notices.all()} == {f"/judgings/{now.judging.pk}/"}
    dance = World()
    wanted = {"model": "model", "judges": JUDGES}
    assert (
        dance.api(dance.admin).post(release_url(released(dance, 1), "judgings/"), wanted).status_code == 409
    )


def test_pages_take_no_more_queries_for_more_replies(world, model_server):
    browser, counts = world.browser(world.analyst), []
    for name, more in (("small", 1), ("large", 2)):
        pk = judge(world, released(world, more, name), model_server, panel(objects_to(1))).judging.pk
        with CaptureQueriesContext(connection) as queries:
            for path in (f"/judgings/{pk}/", f"/judgings/{pk}/replies/", f"/p/{world.slug}/judgings/"):
                assert browser.get(path).status_code == 200
        counts.append(len(queries))
    assert counts[1] <= counts[0]


@pytest.mark.models
def test_smolvlm_really_replies_to_the_picture(world, model_server):
    download(IMAGE_MODEL)
    from PIL import Image, ImageDraw

    from annotation.sources.collecting import add_source
    from evaluation.endpoints import offer_model
    from evaluation.judging.starting import plan_judging, start_judging

    image, file = Image.new("RGB", (256, 256), "white"), io.BytesIO()
    ImageDraw.Draw(image).ellipse((30, 30, 226, 226), fill="red")
    image.save(file, "png")
    file.name = "circle.png"
    file.seek(0)
    source = add_source(world.annotator, world.india, kind="other", image=file, licence="CC0-1.0")
    world.approved(source=source, prompt_en="What colour is this circle?")
    model_server.respond = panel()
    offer_model("smol", f"hf:{IMAGE_MODEL}", CPU)
    for name in JUDGES:
        offer(model_server, name, sees_images=True)
    release = released(world, 0)
    plan = plan_judging(world.analyst, release, "smol", JUDGES, languages=["en"], max_tokens=10)
    now = finish(start_judging(world.analyst, plan))
    assert now.gated == 1, now.judging.run.reason
    said = Prediction.objects.get(case=Case.objects.get()).reply
    assert "red" in said.lower()
    assert [judged(request)["response"] for request in model_server.requests] == [said, said]
