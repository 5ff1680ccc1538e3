"""Screens that the route matrix does not reach."""

import html

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.importing import batches
from annotation.jobs.running import finish_job
from review.reviewing.verdicts import record_verdict
from tests.languages import pseudo
from tests.languages.reading import english_on, reader


def test_the_screens_that_follow_an_action_show_no_english(world):
    author, validator, trainee = reader(world.annotator), reader(world.validator), reader(world.trainee())
    item = world.submitted(source=world.source(), question_en="What was tied in 1857?")
    claim = world.answered(right=False)
    pages = [validator(f"/claims/{claim.pk}/", pseudo.TAG)]
    record_verdict(claim.user, claim, "revise", defects=["unclear-options"], note="ठीक करें")
    for url in ("/p/dance/", "/p/dance/notices/", reverse("item", args=[item.public_id])):
        pages.append(author(url, pseudo.TAG))
    pages.append(author(reverse("editor", args=["dance", item.public_id]), pseudo.TAG))
    pages += [trainee(reverse(name, args=["dance"]), pseudo.TAG) for name in ("home", "onboarding")]
    assert english_on(*pages) == set()


def test_what_a_job_stored_in_english_is_read_in_the_readers_language(world):
    table = "question,A,B,C,D,answer,गुरु\nक्या?,1,1,3,4,A,x\n"
    files = [SimpleUploadedFile("1.csv", table.encode()), SimpleUploadedFile("2.doc", b"x")]
    batch = batches.check_batch(world.annotator, batches.upload_batch(world.annotator, world.project, files))
    finish_job(batch.job)
    batch.refresh_from_db()
    assert "1.csv: Kept as extra columns: G (गुरु)" in batch.notes
    page = reader(world.annotator)(reverse("import", args=[batch.pk]), pseudo.TAG)
    assert f"1.csv: {pseudo.pseudo('Kept as extra columns')}: G (गुरु)" in page
    assert [note for note in batch.notes if html.escape(note) in page] == []
    assert page.count(pseudo.pseudo("are the same. Change one of them.")) == 1
    assert pseudo.pseudo("Two options are the same") in page
