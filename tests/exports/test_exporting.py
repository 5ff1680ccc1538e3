import json

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from annotation.models import Event
from review.quality.samples import Design, draw_sample
from review.quality.sensitivity import flag_item
from review.reviewing.verdicts import record_verdict
from tests.exports.making import finish_jobs, imported, read_lines


@pytest.fixture
def flagged(world):
    """Of three approved questions, one is flagged and one was flagged and cleared."""
    _plain, cleared, waiting = imported(world, 3)
    flag_item(world.admin, cleared, "A rite.")
    record_verdict(world.analyst, world.claim(world.analyst, "sensitivity"), "approve")
    return flag_item(world.admin, waiting, "A slur.")


@pytest.mark.parametrize(("state", "left_out"), [("approved", 1), ("all", 0)])
def test_a_flagged_question_leaves_only_when_every_state_is_asked_for(
    world, flagged, tmp_path, capsys, state, left_out
):
    call_command("export_items", project="dance", output=tmp_path / "out.jsonl", state=state, json=True)
    printed = json.loads(capsys.readouterr().out)
    api = world.api(world.admin)
    url = api.post("/api/projects/dance/exports/", {"state": state}).json()["download_url"]
    finish_jobs(world)
    (job,) = api.get("/api/projects/dance/exports/").json()["results"]
    for counts in (printed, job["result"]):
        assert (counts["items"], counts["flagged"]) == (3 - left_out, left_out)
    assert api.get(url).getvalue() == (tmp_path / "out.jsonl").read_bytes()
    ids = {record["id"] for record in read_lines(tmp_path / "out.jsonl")}
    assert (flagged.public_id in ids) == (not left_out)
    page = world.browser(world.admin).get(reverse("exports", args=["dance"]))
    assert ("1 item is left out" in page.text) == bool(left_out)
    audit = Event.objects.filter(verb="export_started").values_list("actor", "data")
    assert list(audit) == [(world.admin.pk, {"format": "jsonl", "state": state})] * 2


def test_the_command_exports_only_in_an_admins_name(world, tmp_path):
    for user in (world.analyst, type(world)("other").admin):
        with pytest.raises(CommandError, match=r"role of Admin|not a member"):
            call_command("export_items", project="dance", output=tmp_path / "out.csv", admin=user.username)
    assert not (tmp_path / "out.csv").exists()


def test_an_earlier_export_waits_for_an_open_spot_check(world):
    world.approved()
    api = world.api(world.person("analyst", ["admin"]))
    url = api.post("/api/projects/dance/exports/", {}).json()["download_url"]
    finish_jobs(world)
    assert api.get(url).getvalue()
    draw_sample(world.analyst, world.project, Design(size=1))
    assert api.get(url).status_code == 409
