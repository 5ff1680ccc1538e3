import pytest
from django.core.files.storage import default_storage
from django.test import Client

from annotation.people.accounts import change_profile
from annotation.people.offboarding import anonymise
from exports.releases.building import rebuild_release
from exports.releases.publishing import publish_release
from tests.exports.making import built, every_byte, finish_jobs, unpacked


def rebuilt(world, release):
    rebuild_release(world.admin, release)
    finish_jobs(world)
    release.refresh_from_db()
    return release.archives["full"]


@pytest.mark.either_database
def test_a_card_names_only_contributors_who_asked_until_they_are_anonymised(world, tmp_path):
    world.approved()
    own = world.api(world.annotator)
    assert own.patch("/api/me/", {"credit_name": "a@example.org"}, format="json").status_code == 400
    assert own.patch("/api/me/", {"credit_name": "The *writer*"}, format="json").status_code == 200
    change_profile(world.validator, credit_name="A reviewer")
    change_profile(world.analyst, credit_name="Had no part")
    release = publish_release(world.admin, built(world, creator="R&D {team"), True)
    card = (unpacked(release, tmp_path / "first") / "README.md").read_text()
    assert card.endswith("asked to be named.\n\n- A reviewer\n- The \\*writer\\*\n")
    assert "  author = {{R\\&D \\textbraceleft{}team}},\n" in card
    first = release.archives["full"]
    change_profile(world.annotator, credit_name="Another name")
    assert rebuilt(world, release) == first

    anonymise(world.admin, world.project, world.annotator, world.annotator.username, write_off=True)
    page = Client().get(f"/releases/{world.project.slug}/v1/").content.decode()
    assert "A reviewer" in page and "*writer*" not in page and "@misc{" in page
    finish_jobs(world)
    release.refresh_from_db()
    world.annotator.refresh_from_db()
    files = every_byte(unpacked(release, tmp_path / "second"))
    assert b"A reviewer" in files and b"writer\\*" not in files and not world.annotator.credit_name
    assert release.archives["full"]["content_sha256"] == first["content_sha256"]
    assert not default_storage.exists(first["stored"])
