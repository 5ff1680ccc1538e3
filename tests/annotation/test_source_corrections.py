"""Correcting and removing a source, while what was sent with it stays as it was."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.storage import default_storage

from annotation.core.errors import Conflict
from annotation.items.fixes import accept_fix
from annotation.items.records import draft_record, revision_record
from annotation.items.sending import recall_item, submit_item, withdraw_item
from annotation.models import Item, Source
from annotation.sources.collecting import change_source, decide_relevance
from annotation.sources.corrections import correct_source, remove_source
from annotation.sources.images import thumbnail_name
from evaluation.runs.scope import pinned
from evaluation.scores.items import cluster_of
from exports.releases.freezing import freeze_release
from exports.releases.selection import candidates
from exports.releases.snapshot import read_pins
from exports.takedowns.taking_down import take_down
from tests.world import PASSAGE, picture

TYPO = PASSAGE.replace("ankles", "ankels")


def fresh(item):
    return Item.objects.get(pk=item.pk)


def listed(world):
    return [
        row["id"] for row in world.api(world.annotator).get("/api/projects/dance/sources/").json()["results"]
    ]


def test_a_source_that_was_never_sent_is_corrected_in_place(world):
    source = world.source(passage=TYPO)
    kept, cleared = (world.draft(source=source, evidence=words) for words in ("tie ghungroo", "ankels"))
    reply = world.api(world.annotator).patch(f"/api/sources/{source.public_id}/", {"passage": PASSAGE})
    assert (reply.json()["id"], reply.json()["passage"]) == (source.public_id, PASSAGE)
    assert [fresh(item).draft.evidence for item in (kept, cleared)] == ["tie ghungroo", ""]
    assert "corrected its source" in world.browser(world.annotator).get(f"/items/{cleared}/").text


def test_what_was_sent_keeps_its_source_and_drafts_get_the_correction(world):
    source = world.source(passage=TYPO, image=picture("wrong"), credit="The wrong photographer")
    approved, draft = world.approved(source=source), world.draft(source=source)
    before = revision_record(approved, approved.revision)
    change = {"passage": PASSAGE, "credit": "The right photographer"}
    first, again = (
        correct_source(world.annotator, source, image=picture("right"), **change) for _ in range(2)
    )
    assert first == again != source
    approved = fresh(approved)
    assert revision_record(approved, approved.revision) == draft_record(approved) == before
    assert [pin.record for pin in read_pins(candidates(world.project, {}))] == [before]
    record = draft_record(fresh(draft))
    assert (record.passage, record.image, record.source.credit) == (
        PASSAGE,
        first.image_path,
        change["credit"],
    )
    assert listed(world) == [first.public_id]
    with pytest.raises(Conflict, match="corrected or removed"):
        correct_source(world.annotator, source, passage="From a page that was left open.")
    with pytest.raises(Conflict):
        decide_relevance(world.annotator, source, relevant=True)


@pytest.mark.parametrize("way_back", ["recall", "returned before", "returned after"])
def test_a_question_that_comes_back_is_sent_again_with_the_correction(world, way_back):
    item = world.submitted(source=(source := world.source(passage=TYPO)))
    fix = {"question_en": "What is tied to a Kathak dancer's ankles?"}
    if way_back == "returned before":
        world.review("revise", fix=fix)
    correct_source(world.annotator, source, passage=PASSAGE)
    if way_back == "returned after":
        world.review("revise", fix=fix)
    if way_back == "recall":
        assert recall_item(world.annotator, item).source.passage == PASSAGE
    (submit_item if way_back == "recall" else accept_fix)(world.annotator, item)
    assert [each.source.passage for each in item.revisions.order_by("number")] == [TYPO, PASSAGE]


def test_the_versions_of_a_source_share_a_split_a_cluster_a_credit_and_a_takedown(world):
    world.approved(source=(source := world.source(passage=TYPO)))
    corrected = correct_source(world.annotator, source, passage=PASSAGE)
    world.approved(source=corrected)
    with pytest.raises(ValidationError, match="too few sources"):
        freeze_release(world.admin, world.project, "v1", dev_percent=50)
    records = [each.record for each in pinned(freeze_release(world.admin, world.project, "v1"))]
    assert len(set(map(cluster_of, records))) == 1
    change_source(world.annotator, corrected, credit="A dance journal")
    take_down(world.admin, world.project, "passage", corrected.public_id, "Its author objects.")
    assert list(Source.objects.values_list("credit", "passage")) == [("A dance journal", "")] * 2


def test_another_text_s_credit_never_reaches_the_version_that_was_sent(world):
    world.approved(source=(source := world.source(passage=PASSAGE, credit="A journal")))
    corrected = correct_source(world.annotator, source, passage="Bihu is from Assam.", credit="A blog")
    change_source(world.annotator, corrected, credit="A dance blog")
    assert list(Source.objects.order_by("pk").values_list("credit", flat=True)) == [
        "A journal",
        "A dance blog",
    ]


def test_an_editor_opened_on_the_old_version_writes_from_the_new(world):
    world.approved(source=(source := world.source(passage=TYPO)))
    correct_source(world.annotator, source, passage=PASSAGE)
    page = world.browser(world.annotator).get(f"/p/dance/write/?source={source.public_id}", follow=True)
    assert PASSAGE in page.text


def test_removing_an_unsent_source_erases_it_and_keeps_the_drafts(world):
    source = world.source(image=picture())
    draft, client = world.draft(source=source), world.api(world.annotator)
    assert [client.delete(f"/api/sources/{source.public_id}/").status_code for _ in range(2)] == [204, 204]
    assert (fresh(draft).source, fresh(draft).has_image, listed(world)) == (None, False, [])
    assert client.get(f"/api/images/{source.image.sha256}/original/").status_code == 404
    assert world.source(image=picture()) != source


def test_a_picture_leaves_storage_with_the_last_source_that_holds_it(
    world, django_capture_on_commit_callbacks
):
    sent = world.submitted(source=world.source(image=picture("sent"))).source
    first, second = (world.source(image=picture("private"), credit=credit) for credit in "AB")
    replaced = world.source(image=picture("replaced"))
    names = [thumbnail_name(first.image, "small"), *(s.image.storage_name for s in (first, replaced, sent))]
    with django_capture_on_commit_callbacks(execute=True):
        remove_source(world.annotator, first)
    assert all(map(default_storage.exists, names))
    with django_capture_on_commit_callbacks(execute=True):
        remove_source(world.annotator, second)
        for source in (replaced, sent):
            correct_source(world.annotator, source, image=picture("right"))
    assert list(map(default_storage.exists, names)) == [False, False, False, True]


def test_a_source_is_removed_only_once_its_sent_questions_are_withdrawn(world):
    item = world.submitted(source=(source := world.source()))
    with pytest.raises(Conflict, match="Withdraw them first"):
        remove_source(world.annotator, source)
    withdraw_item(world.annotator, item)
    remove_source(world.annotator, source)
    item = recall_item(world.annotator, item)
    assert (item.source, item.revision.source.passage) == (None, PASSAGE)


def test_a_correction_is_for_its_adder_or_an_admin_and_leaves_something(world):
    source = world.source(passage=PASSAGE, image=picture())
    for act in (correct_source, remove_source):
        with pytest.raises(PermissionDenied):
            act(world.both, source)
    with pytest.raises(ValidationError, match="needs a passage or a picture"):
        correct_source(world.admin, source, passage=" ", remove_image=True)
    assert not correct_source(world.admin, source, remove_image=True).has_picture


def test_uncredited_pictures_can_be_told_apart_in_lists(world):
    sources = [world.source(image=picture(seed)) for seed in range(2)]
    assert len({source.title for source in sources}) == 2
    client = world.browser(world.annotator)
    for path in ("/p/dance/sources/", f"/p/dance/write/{world.draft()}/"):
        page = client.get(path).text
        assert all(source.title in page and source.image.sha256 in page for source in sources)
