"""Two installations never write to one folder of a bucket."""

import secrets

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command

from nrityam.serving.set_up import set_up
from nrityam.storage.bucket_owner import OWNER, FolderTaken
from tests.commands.test_backup import media
from tests.operating import s3_server
from tests.operating.keeping import KEPT
from tests.operating.test_kept import on_sqlite

pytestmark = pytest.mark.either_database


@pytest.fixture
def folder(s3, settings):
    """This process's media go there. Returns the folder as anyone with the keys sees it."""
    options = {"endpoint": s3, "bucket": s3_server.BUCKET, "region": "us-east-1", **s3_server.KEYS}
    options["prefix"] = f"{secrets.token_hex(4)}/"
    ours = {"BACKEND": "nrityam.storage.bucket.OwnBucketStorage", "OPTIONS": options}
    settings.STORAGES = settings.STORAGES | {"default": ours}
    return s3_server.storage(s3, prefix=options["prefix"])


def test_a_second_installation_is_refused_until_it_takes_over_and_then_the_first_is(
    world, folder, s3, tmp_path
):
    default_storage.save("releases/1/full-1.zip", ContentFile(b"the first's"))
    second, backup = on_sqlite(tmp_path / "second"), max(KEPT.glob("*/backup.zip"))
    second.env |= s3_server.variables(s3, folder.prefix)
    for command in (["upgrade"], ["serve", "--port", "0"], ["demo"], ["restore", backup]):
        assert "belongs to another installation" in second.run(*command, expect=2).stderr
    assert not (second.folder / "nrityam.sqlite3").exists()

    second.run("restore", backup, "--take-over")
    second.run("upgrade")
    default_storage.next_check = 0
    with pytest.raises(FolderTaken):
        default_storage.save("releases/1/full-2.zip", ContentFile(b"the first's"))
    with pytest.raises(FolderTaken):
        default_storage.delete("releases/1/full-2.zip")
    second.run("verify")


def test_files_that_name_no_owner_are_not_for_a_new_installation(db, folder):
    folder.save("releases/1/full-1.zip", ContentFile(b"from 0.1.0"))
    with pytest.raises(FolderTaken):
        set_up()
    assert not folder.exists(OWNER)


def test_an_installation_in_use_claims_its_older_folder_and_backs_up_no_claim(world, folder, tmp_path):
    folder.save("exports/1.csv", ContentFile(b"from 0.1.0"))
    set_up()
    assert folder.exists(OWNER)
    call_command("backup", tmp_path / "backup.zip")
    assert list(media(tmp_path / "backup.zip")) == ["media/exports/1.csv"]


def test_an_installation_starts_while_its_bucket_refuses_it(world, folder, settings, caplog):
    options = settings.STORAGES["default"]["OPTIONS"] | {"secret_key": "wrong"}
    settings.STORAGES = settings.STORAGES | {"default": settings.STORAGES["default"] | {"OPTIONS": options}}
    assert set_up() == 0
    assert "bucket refused" in caplog.text
