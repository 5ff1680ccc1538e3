"""Work that grows with the project is left to a worker, and commits a little at a time."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.importing import undoing
from annotation.jobs import many_items
from annotation.jobs.retrying import retry_job
from annotation.jobs.running import finish_job
from annotation.models import Item, Job
from evaluation.audit import opening
from exports.models import Release, ReleaseItem
from exports.releases import freezing_job, storing
from exports.releases.freezing import freeze_release
from exports.takedowns.taking_down import take_down
from review.quality import sending_back
from review.quality.samples import Design, draw_sample
from tests.exports.making import imported


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def three_items_are_many(monkeypatch):
    for module in (many_items, freezing_job, opening):
        monkeypatch.setattr(module, "QUICK", 2)
    for module in (undoing, sending_back, storing):
        monkeypatch.setattr(module, "CHUNK", 1)


def fail_once(monkeypatch, module, name, at_call):
    real, calls = getattr(module, name), iter(range(1, 100))

    def failing(*arguments, **named):
        if next(calls) == at_call:
            raise RuntimeError
        return real(*arguments, **named)

    monkeypatch.setattr(module, name, failing)


def states(world):
    return list(world.project.items.order_by("pk").values_list("state", flat=True))


def test_an_undo_carries_on_after_a_failure_and_spares_what_was_worked_on_meanwhile(world, monkeypatch):
    items, admin = imported(world, 3), world.browser(world.admin)
    page = f"/imports/{items[0].batch_id}/"
    assert "<progress" in admin.post(page, {"action": "undo"}, follow=True).text
    fail_once(monkeypatch, undoing, "withdraw_all", at_call=2)
    assert finish_job(Job.objects.get(kind="undo_import")).error
    assert states(world) == ["withdrawn", "approved", "approved"]
    assert "Carry on" in admin.get(page).text
    Item.objects.filter(pk=items[2].pk).update(version=2)
    job = finish_job(retry_job(world.admin, Job.objects.get(kind="undo_import")))
    assert (job.result["kept"], states(world)) == (1, ["withdrawn", "withdrawn", "approved"])
    assert world.project.events.get(verb="import_undone").data["items"] == 2
    assert "1 item stays" in admin.get(page).text


def test_the_api_answers_once_a_large_import_is_undone(world):
    reply = world.api(world.admin).post(f"/api/imports/{imported(world, 3)[0].batch_id}/undo/")
    assert (reply.json()["step"], states(world)) == ("undone", ["withdrawn"] * 3)


def test_a_batch_is_sent_back_and_counted_once_despite_a_failure(world, monkeypatch):
    imported(world, 4)
    sample, analyst = draw_sample(world.analyst, world.project, Design(size=1)), world.browser(world.analyst)
    world.review("reject", world.analyst, "spot_check")
    shown = analyst.post(f"/samples/{sample.pk}/", {"action": "send_back"}, follow=True).text
    assert "<progress" in shown and "Send the whole batch back" not in shown
    fail_once(monkeypatch, sending_back, "review_all_again", at_call=3)
    assert finish_job(Job.objects.get(kind="send_back")).error
    again = world.review()
    assert sending_back.send_back(world.analyst, sample).ending.reopened == 3
    assert Item.objects.get(pk=again.pk).state == "approved"
    assert states(world).count("approved") == 1


def test_a_worker_freezes_and_ranks_and_a_refused_form_comes_back_filled_in(world):
    imported(world, 3)
    admin, form = (
        world.browser(world.admin),
        {"name": "v1", "description": "The first", "dev_percent": 0, "seed": 0},
    )
    page = admin.post("/p/dance/new-release/", form | {"locales": ["EG-ar"]}).url
    assert "<progress" in admin.get(page).text
    finish_job(Job.objects.get(kind="freeze"))
    assert all(words in admin.get(page).text for words in ("nothing to release", "The first"))
    page = admin.post("/p/dance/new-release/", form).url
    assert finish_job(Job.objects.get(kind="freeze", state="queued")).done == 3
    assert admin.get(page).url == "/p/dance/releases/v1/"
    assert "has this name already" in admin.post("/p/dance/new-release/", form).text
    assert "<progress" in admin.post("/p/dance/results/v1/audit/open/", follow=True).text
    finish_job(Job.objects.get(kind="open_audit"))
    assert world.claim(stage="audit")


@pytest.mark.parametrize("ending", ["takedown", "chore"])
def test_half_a_release_is_never_seen_and_is_cleared_away(world, ending):
    def die(done, total):
        raise Killed

    item, *_others = imported(world, 3)
    with pytest.raises(Killed):
        freeze_release(world.admin, world.project, "v1", watch=die)
    storing.discard_abandoned()
    assert (ReleaseItem.objects.count(), world.project.releases.count()) == (1, 0)
    assert freeze_release(world.admin, world.project, "v1").held().count() == 3
    if ending == "takedown":
        take_down(world.admin, world.project, "question", item.public_id, "A court's order")
    else:
        Release.with_unfinished.update(frozen_at=timezone.now() - timedelta(hours=2))
        storing.discard_abandoned()
    assert (ReleaseItem.objects.count(), Release.with_unfinished.count()) == (3, 1)


def test_a_takedown_between_two_chunks_stops_the_freeze(world):
    last = imported(world, 3)[-1]

    def take_it_down(done, total):
        take_down(world.admin, world.project, "question", last.public_id, "A court's order")

    with pytest.raises(storing.Conflict, match="taken down"):
        freeze_release(world.admin, world.project, "v1", watch=take_it_down)
    assert not ReleaseItem.objects.exists()
