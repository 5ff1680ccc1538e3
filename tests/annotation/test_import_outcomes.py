"""An import does what it says, and leaves nothing behind that is no longer true."""

import pytest
from django.urls import reverse

from annotation.importing import findings
from annotation.importing.undoing import undo_batch
from annotation.models import Item, Source, Term
from annotation.projects import configuration
from annotation.sources.missing_pictures import supply_picture
from review.onboarding.recording import change_plan
from tests.annotation.test_importing import imported, lines
from tests.review.test_onboarding import to_do
from tests.world import PASSAGE, picture, question


def test_a_trainee_s_import_is_no_pilot_and_passes_no_step(world):
    trainee = world.trainee()
    change_plan(world.admin, world.project, pilot_count=1)
    imported(world, lines(question()), author=trainee, state="approved")
    assert (Item.objects.get().phase, "pilot" in to_do(world, trainee)) == ("main", True)
    # As 0.1.0 stored it.
    Item.objects.update(phase="pilot")
    assert "pilot" in to_do(world, trainee)


def test_the_editor_says_when_a_draft_is_a_pilot(world):
    for author, told in ((world.trainee(), True), (world.annotator, False)):
        page = world.browser(author).get(
            reverse("editor", args=[world.project.slug, world.draft(author).public_id])
        )
        assert ("This is pilot work" in page.text) == told


def vocabulary(world):
    terms = Term.objects.values_list("axis__code", "code", "retired")
    return set(terms), set(world.project.axes.values_list("code", flat=True))


def live_sources():
    return sorted(Source.objects.filter(retired=False).values_list("passage", "relevance"))


def test_undo_removes_the_terms_tags_and_sources_that_the_import_made(world):
    world.source()
    before = vocabulary(world), live_sources()
    rows = [
        question(1, dance="Sattriya", tags={"region": "Assam"}, source={"passage": "On Sattriya."}),
        question(2, question_type="riddle", source={"kind": "wikipedia", "passage": PASSAGE}),
    ]
    batch = imported(world, lines(*rows))
    after = vocabulary(world), live_sources()
    assert (len(after[0][0] - before[0][0]) >= 3, len(after[1])) == (True, 2)
    undo_batch(world.admin, batch)
    assert (vocabulary(world), live_sources()) == before
    assert (
        world.browser(world.admin).get(reverse("item", args=[batch.items.first().public_id])).status_code
        == 200
    )
    imported(world, lines(*rows))
    assert (vocabulary(world), live_sources()) == after


def test_undo_keeps_what_another_item_uses_or_an_admin_has_edited(world):
    shared = {"dance": "Sattriya", "source": {"passage": "On Sattriya."}}
    first = imported(world, lines(question(1, **shared), question(2, dance="Chhau")))
    second = imported(world, lines(question(3, **shared)))
    chhau = Term.objects.get(code="Chhau")
    configuration.save_row(world.admin, world.project, configuration.TERMS, {"help": "Masked."}, chhau)
    dances = Term.objects.filter(code__in=["Sattriya", "Chhau"])
    undo_batch(world.admin, first)
    assert (dances.count(), live_sources()) == (2, [("On Sattriya.", "accepted")])
    undo_batch(world.admin, second)
    assert (list(dances), live_sources()) == ([chhau], [])


def test_a_supplied_picture_is_no_longer_called_missing(world):
    rows = [question(1, image="one.jpg"), question(1, image="one.jpg"), question(2, image="two.jpg")]
    batch = imported(world, lines(*rows))
    supply_picture(world.admin, Source.objects.get(missing_image="one.jpg"), picture())
    assert [line.number for line in findings.lines(batch, "image-missing")] == [3]
    assert all(line.findings for line in findings.lines(batch))
    told = [[f["code"] for f in item.revision.standing_findings] for item in Item.objects.order_by("pk")]
    assert ["image-missing" in codes for codes in told] == [False, True]


def test_a_filter_of_findings_says_what_holds_for_all_its_rows(world):
    rows = [
        question(1, answer_index=None),
        question(1),
        question(2, options=["मंजीरा", "मंजीरा", "खड़ताल", "डमरू"]),
        question(3, options=["मंजीरा", "घुँघरू", "डमरू", "डमरू"]),
    ]
    assert sorted(findings.counts_by_code(imported(world, lines(*rows)))) == [
        ("answer-missing", "No right option is marked", 1),
        ("duplicate-item", "Repeats another", 1),
        ("duplicate-options", "Two options are the same", 2),
        ("not-taken", "Left out, wholly or in part", 1),
    ]


@pytest.mark.parametrize(("retired", "offered"), [(False, "dance_blog"), (True, "blog")])
def test_only_a_project_that_tags_dances_is_offered_dance_blogs(world, retired, offered):
    world.project.axes.filter(code="dance").update(retired=retired)
    page = world.browser(world.annotator).get(reverse("new_source", args=[world.project.slug]))
    assert [code for code, _label in page.context["form"].fields["kind"].choices if "blog" in code] == [
        offered
    ]
