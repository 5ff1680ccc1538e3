import os
import signal
import time
from pathlib import Path

import pytest

from nrityam.backup.saving import save_backup
from nrityam.storage import leftovers
from tests.installation import wait_for
from tests.world import picture


def written(path, hours_ago):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"half")
    os.utime(path, (time.time() - 3600 * hours_ago,) * 2)
    return path


@pytest.mark.either_database
def test_a_killed_workers_files_go_when_the_next_starts_and_the_servers_stay(installation):
    def folders():
        return set(installation.folder.glob("work/scratch-*/"))

    installation.demo("--empty")
    installation.serve()
    before = wait_for(lambda: len(now := folders()) == 2 and now)
    copies = [written(folder / "upload", 0) for folder in before]
    os.kill(installation.worker_pid(), signal.SIGKILL)
    wait_for(lambda: folders() - before)
    assert sorted(copy.exists() for copy in copies) == [False, True]


def test_only_half_written_media_that_nobody_writes_any_more_go(settings, tmp_path):
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path, tmp_path / "media"
    ages = {"old.partial": 2, "new.partial": 0, "old.jpg": 2}
    files = [written(tmp_path / "media/images/ab" / name, age) for name, age in ages.items()]
    with leftovers.own_scratch() as folder:
        leftovers.clear_leftovers()
        assert Path(folder).is_dir()
    assert [file.exists() for file in files] == [False, True, True]
    assert not list(tmp_path.glob("work/*"))


def test_a_backup_clears_what_a_killed_backup_left_and_nothing_else(live_world, tmp_path):
    ages = {"nrityam-backup-a.partial": 2, "nrityam-backup-b.partial": 0, "theirs.partial": 2}
    files = [written(tmp_path / name, age) for name, age in ages.items()]
    save_backup(tmp_path / "backup.zip", lambda done, total: None)
    assert [file.exists() for file in files] == [False, True, True]


def test_a_killed_backup_s_file_goes_without_another_backup_in_its_folder(installation, tmp_path, settings):
    installation.demo("--empty")
    killed_half_way = (
        "import os, pathlib; from nrityam.backup import saving;"
        "saving._add_media = lambda *_: os.kill(os.getpid(), 9);"
        "saving.save_backup(pathlib.Path('backup.zip'), print)"
    )
    installation.run("shell", "--no-imports", "--command", killed_half_way, expect=-signal.SIGKILL)
    [partial] = tmp_path.glob("*.partial")
    settings.DATA_DIR = installation.folder
    leftovers.clear_scratch()
    assert not partial.exists()


def test_a_backup_under_way_keeps_its_file(live_world, tmp_path):
    live_world.source(image=picture())
    save_backup(tmp_path / "backup.zip", lambda done, total: leftovers.clear_scratch())
    assert [path.name for path in tmp_path.iterdir()] == ["backup.zip"]
