"""What a takedown reaches beyond the rows that it names. The text is model-written."""

import pytest

from annotation import access
from annotation.core.errors import Conflict
from annotation.models import Source
from exports.takedowns.taking_down import take_down
from exports.verifying import CHECKS, run_checks
from review.quality.results import result_of
from review.quality.samples import Design, draw_sample
from review.reviewing.claims import answer_claim
from tests.exports.making import built, finish_jobs, imported, records, sourced


def test_a_passage_is_taken_down_however_it_is_spaced(world):
    texts = ["Bells are tied on.", " Bells  are\r\ntied\u00a0on.\n", "Bells are tied on. So are anklets."]
    first, *_others = imported(world, [{"source": sourced(0, passage=text)} for text in texts])
    release = built(world)
    take_down(world.admin, world.project, "passage", first.public_id, "Its author objects.")
    assert list(Source.objects.order_by("pk").values_list("passage", flat=True)) == ["", "", texts[2]]
    assert [record["source"]["passage"] for record in records(release)] == [None, None, texts[2]]


@pytest.mark.parametrize("kind", ["question", "image"])
def test_a_drawn_question_that_is_taken_down_is_not_asked_and_counts_as_defective(world, kind):
    imported(world, [{"source": sourced(1), "image": "a.png"}, {}], pictures=["a.png"])
    sample = draw_sample(world.analyst, world.project, Design(size=2))
    if (claim := world.claim(world.analyst, "spot_check")).revision.source is None:
        world.review(reviewer=world.analyst, stage="spot_check")
        claim = world.claim(world.analyst, "spot_check")
    take_down(world.admin, world.project, kind, claim.revision.item.public_id, "A court order.")
    with pytest.raises(Conflict):
        answer_claim(world.analyst, claim, 0)
    if result_of(sample).status == "open":
        assert world.review(reviewer=world.analyst, stage="spot_check") != claim.revision.item
    result = result_of(sample)
    assert (result.status, result.checked, result.defective) == ("finished", 2, 1)
    assert world.claim(world.analyst, "spot_check") is None
    assert not access.sealed_from(access.get_member(world.analyst, world.project.pk))
    finish_jobs(world)
    assert [outcome for outcome in run_checks(list(CHECKS)) if outcome.faults] == []
