from annotation.jobs.running import finish_job
from annotation.models import Image
from exports.releases.freezing import freeze_release
from tests.exports.test_files import pictured


def test_a_failed_build_names_the_picture_as_storage_and_backups_do(world, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    pictured(world)
    name = Image.objects.get().storage_name
    (tmp_path / name).unlink()
    assert name in finish_job(freeze_release(world.admin, world.project, "v1").job).error
