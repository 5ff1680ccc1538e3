"""Each format, from writing to a score. A new one fails here until every step knows it."""

import json

import pytest

from annotation.core.answer_formats import FORMATS
from annotation.items.records import draft_record
from annotation.models import Item, State
from evaluation.audit.opening import open_audit
from evaluation.baseline import STAGE as BASELINE
from evaluation.baseline.answers import PEOPLE
from evaluation.baseline.samples import draw_baseline
from evaluation.grading.overview import entries
from evaluation.grading.starting import start_grading
from evaluation.results import sections
from evaluation.results.answers import Results
from exports.verifying import reviews
from review.models import LedgerEntry
from review.quality.samples import Design, draw_sample
from review.quality.sensitivity import flag_item
from tests.evaluation.conftest import model_server  # noqa: F401
from tests.evaluation.making import evaluated, offer, work
from tests.evaluation.server import says
from tests.exports.making import built, read_lines, unpacked
from tests.formats.making import FRENCH
from tests.translating import member, translation
from tests.world import PASSAGE


def key_words(item):
    record = draft_record(item)
    return record.format.key_lines(record, record.sides()[-1].wording)[0]


@pytest.mark.parametrize("code", FORMATS)
def test_a_format_is_whole_from_writing_to_a_score(world, model_server, tmp_path, code):  # noqa: F811
    world.rate("authoring", 77, format=code)
    world.configure(passage_in_question=True)
    item = world.approved(format=code, source=world.source(passage=PASSAGE, licence="CC0-1.0"))
    assert LedgerEntry.objects.get(activity="authoring").amount == 77
    france = world.add_locale("FR", "fr")
    french = translation(world, item, france, State.IN_REVIEW, **FRENCH.get(code, {}))
    assert world.review(reviewer=member(world, france, "validator")) == french
    assert Item.objects.get(pk=french.pk).state == State.APPROVED

    draw_sample(world.admin, world.project, Design(size=1))
    assert world.review(reviewer=world.analyst, stage="spot_check").family_id == item.pk
    flag_item(world.validator, item, "Please look.")
    analyst = world.browser(world.analyst)
    screen = analyst.post("/p/dance/review/sensitivity/", follow=True)
    assert key_words(item) in screen.text
    assert analyst.post(screen.redirect_chain[-1][0], {"decision": "approve"}).status_code == 302

    release = built(world)
    released = [row for path in unpacked(release, tmp_path).rglob("*.jsonl") for row in read_lines(path)]
    assert {item.public_id, french.public_id} <= {row.get("id") for row in released}

    # The people's answers come first, so that they are graded with the model's.
    draw_baseline(world.analyst, release, size=1, raters=1)
    world.configure(passage_in_question=False)
    assert PASSAGE in world.browser(world.rater).post(f"/p/dance/review/{BASELINE}/", follow=True).text
    world.answered(world.rater, stage=BASELINE)
    evaluated(world, release, model_server, respond=lambda _asked: says(key_words(item)), languages=["en"])
    if waiting := [entry.model for entry in entries(release) if entry.unsent]:
        model_server.respond = lambda _asked: says(json.dumps({"reason": "Sound.", "grade": "right"}))
        judges = [offer(model_server, name).name for name in ("j1", "j2")]
        start_grading(world.analyst, release, waiting, judges, audit_share=0)
        for run in release.runs.all():
            work(run)
    boards = sections.boards(Results(release, format=code))
    assert {(row.model, row.micro.n, row.micro.right) for board in boards for row in board.rows} == {
        ("m", 1, 1),
        (PEOPLE, 1, 1),
    }

    open_audit(world.analyst, release)
    auditor = world.browser(world.both)
    page = f"/claims/{world.answered(world.both, stage='audit').pk}/"
    assert key_words(item) in auditor.get(page).text
    auditor.post(page, {"decision": "approve"})
    assert release.audit.items.get().status == "sound"
    assert not [*reviews.blind_answers(), *reviews.claims()]
