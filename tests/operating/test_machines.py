"""Release builds whose attempts run on different machines."""

from django.core.files.storage import default_storage
from django.db.models import F

from annotation.jobs.running import run_job
from annotation.models import Job
from exports.releases import building
from exports.releases.freezing import freeze_release
from exports.takedowns.taking_down import take_down
from tests.exports.making import built, finish_jobs, imported


def test_a_build_clears_what_a_killed_worker_left_but_not_what_one_will_resume(world, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    imported(world, 1)
    finished = built(world)
    waiting, running = (freeze_release(world.admin, world.project, name) for name in ("v2", "v3"))
    abandoned, resumable = (tmp_path / f"work/release-{release.pk}/1" for release in (finished, waiting))
    for folder in (abandoned, resumable):
        folder.mkdir(parents=True)
    run_job(running.job_id)
    assert (abandoned.exists(), resumable.exists()) == (False, True)


def test_a_worker_that_lost_its_lease_leaves_no_archive_behind_a_takedown(
    world, monkeypatch, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path / "media"
    item, _other = imported(world, 2)
    release, store = freeze_release(world.admin, world.project, "v1"), building._store

    def store_late(packed, name):
        monkeypatch.undo()
        Job.objects.filter(pk=release.job_id).update(attempts=F("attempts") + 1)
        take_down(world.admin, world.project, "question", item.public_id, "A court order")
        settings.DATA_DIR = tmp_path / "another-machine"
        finish_jobs(world)
        return store(packed, name)

    monkeypatch.setattr(building, "_store", store_late)
    run_job(release.job_id)
    assert default_storage.listdir(f"releases/{release.pk}")[1] == [f"full-{release.edition + 1}.zip"]
