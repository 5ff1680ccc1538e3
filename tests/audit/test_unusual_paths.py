"""An audit beside its spot check, its authors, and a team that is too small."""

import pytest

from annotation.access import get_member
from annotation.items.fixes import accept_fix
from annotation.items.sending import reopen_item
from annotation.models import Notice
from evaluation.audit.opening import close_audit, open_audit
from evaluation.audit.outcomes.corrected_release import freeze_corrected
from evaluation.audit.outcomes.progress import progress
from evaluation.audit.outcomes.remainder import bound, check_remainder
from evaluation.audit.outcomes.report import report_lines
from evaluation.audit.settling import settle_by_lowered_quorums
from evaluation.results.corrections import corrections
from exports.errata.entries import errata
from exports.releases.freezing import freeze_release
from exports.takedowns.taking_down import take_down
from exports.verdicts import verdict_rows
from review.models import LedgerEntry
from review.quality.appeals import appeal_item
from review.quality.staffing import unstaffed
from review.reviewing.claims import skip_claim, waiting_count
from review.reviewing.verdicts import record_verdict
from review.stages import STAGES
from tests.audit.test_reviewing import REKEYED, faults
from tests.exports.making import imported, records
from tests.translating import translation


def audited(world, **options):
    return open_audit(world.admin, freeze_release(world.admin, world.project, "v1", **options))


def check(world, decision="approve", **verdict):
    return world.review(decision, world.analyst, "spot_check", **verdict)


def gaps(world):
    return [(gap.stage.name, gap.count) for gap in unstaffed(world.project)]


def test_a_spot_check_s_fix_reaches_the_corrected_release_whose_audit_offers_the_checked_items(world):
    imported(world, 3)
    audit = audited(world, balance_keys=True)
    check_remainder(world.admin, audit)
    assert world.claim(stage="audit") is None
    close_audit(world.admin, audit)
    claim = world.answered(world.analyst, stage="spot_check")
    page = world.browser(world.analyst).get(f"/claims/{claim.pk}/").text
    assert "Correct the key or the text" in page and "Why it is here" not in page
    item = check(world, "revise", fix={"answer_index": 3})
    check(world), check(world)

    assert (item.state, item.revision.answer_index) == ("approved", 3)
    (line,) = (line for line in report_lines(audit) if line["status"] != "sound")
    right = "ABCD".index(line["corrected_answer"])
    assert (line["defects"], line["original_options_en"][right]) == (["wrong-key"], "Damaru")
    assert (len(errata(audit.release)), corrections(audit.release)) == (1, {item.public_id: right})
    assert (progress(audit).hits, progress(audit).corrected, bound(audit).items) == ([], 1, 3)
    assert [entry.amount for entry in LedgerEntry.objects.all()] == [5] * 3 and not faults()
    corrected = freeze_corrected(world.admin, audit, "v2")
    assert len(records(corrected)) == 3
    open_audit(world.admin, corrected)
    assert waiting_count(get_member(world.validator, "dance"), STAGES["audit"]) == 3


def test_a_check_that_differs_from_a_waiting_verdict_is_adjudicated_by_a_third(world):
    world.configure(quorum=2)
    imported(world, 1)
    audit = audited(world)
    world.review("revise", stage="audit", **REKEYED)
    check_remainder(world.admin, audit)
    check(world)
    assert [line["status"] for line in report_lines(audit)] == ["disputed"]
    assert (world.claim(world.analyst, "adjudication"), gaps(world)) == (None, [("adjudication", 1)])
    claim = world.answered(world.person("third", ["analyst"]), stage="adjudication")
    told = STAGES["adjudication"].briefing(claim, claim.revision.item)["verdicts"]
    assert [each["decision"] for each in told] == ["revise", "approve"]
    record_verdict(claim.user, claim, "revise", **REKEYED)
    assert [line["corrected_answer"] for line in report_lines(audit)] == ["D"]


def test_a_fault_that_is_found_again_after_the_draw_leaves_its_fix_in_place(world):
    (original,) = imported(world, 1)
    translation(world, original, world.add_locale("FR", "fr"))
    audit, claim = audited(world), world.answered(stage="audit")
    check_remainder(world.admin, audit)
    record_verdict(claim.user, claim, "revise", **REKEYED)
    check(world, "revise", **REKEYED), check(world, "revise", **REKEYED)
    assert [each["answer"] for each in records(freeze_corrected(world.admin, audit, "v2"))] == ["D", "D"]


def test_a_check_of_a_translation_that_left_the_audit_still_holds_its_family(world):
    (original,) = imported(world, 1)
    french = translation(world, original, world.add_locale("FR", "fr"))
    audit = audited(world)
    world.review(stage="audit")
    check_remainder(world.admin, audit)
    reopen_item(world.admin, french, "Elsewhere.")
    assert check(world, "revise", defects=["no-right-option"]).original.state == "changes_requested"


def test_an_importer_has_one_unread_notice_for_all_defects_with_no_fix(world):
    items = imported(world, 3)
    audited(world)
    for _each in items:
        world.review("revise", stage="audit")
    (notice,) = Notice.objects.filter(user=world.admin, kind__in=["audited", "returned"])
    page = world.browser(world.admin).get(notice.path).text
    assert all(item.public_id in page for item in items)


@pytest.mark.parametrize("ending", ["mended", "appealed"])
def test_the_report_follows_what_becomes_of_an_item_that_went_back_to_its_author(world, ending):
    world.approved()
    audit = audited(world)
    item = world.review("revise", world.both, "audit", **REKEYED | {"defects": ["no-right-option"]})
    assert Notice.objects.filter(user=world.annotator, kind="returned").count() == 1
    if ending == "mended":
        accept_fix(world.annotator, item)
        world.review()
    else:
        appeal_item(world.annotator, item, "It is right.")
        world.review(reviewer=world.analyst, stage="adjudication")
    (line,), so_far = report_lines(audit), progress(audit)
    assert (line["status"], line["corrected_answer"], so_far.corrected, so_far.found) == (
        ("defective", "D", 1, 1) if ending == "mended" else ("sound", None, 0, 0)
    )


def test_verdicts_that_nobody_can_second_are_reported_and_settled_by_a_lower_quorum(world):
    world.configure(quorum=2)
    imported(world, 2)
    audit = audited(world)
    item = world.review("revise", stage="audit", **REKEYED)
    skip_claim(world.both, world.claim(world.both, "audit"))
    claim = world.answered(world.analyst, stage="audit")
    assert gaps(world) == []
    skip_claim(world.analyst, claim)
    settle_by_lowered_quorums()
    assert (gaps(world), progress(audit).begun) == ([("audit", 1)], 1)
    browser = world.browser(world.admin)
    assert "1 item waits for “Audit”, and nobody may take it" in browser.get("/p/dance/").text
    assert "1 unreviewed item has a verdict" in browser.get("/p/dance/results/v1/audit/").text
    world.configure(quorum=1)
    settle_by_lowered_quorums()
    assert (gaps(world), corrections(audit.release)) == ([], {item.public_id: 3}) and not faults()


def test_the_table_of_verdicts_keeps_the_first_of_a_quorum_from_whoever_may_give_the_second(world):
    def listed(user):
        return len(list(verdict_rows(get_member(user, "dance")))) - 1

    world.configure(quorum=2)
    imported(world, 1)
    audited(world)
    world.review("revise", stage="audit", **REKEYED)
    assert (listed(world.analyst), listed(world.admin)) == (0, 1)
    world.review("revise", world.analyst, "audit", **REKEYED)
    assert listed(world.analyst) == 2


def test_an_audit_of_a_hidden_test_goes_on_after_takedowns_and_keeps_none_of_their_text(world):
    imported(world, 3)
    audit = audited(world, withhold_keys=True)
    fix = {"question_en": "Which SECRET is tied on?"}
    fixed = world.review("revise", stage="audit", defects=["unclear-question"], fix=fix)
    claim = world.answered(stage="audit")
    for item in (fixed, claim.revision.item):
        take_down(world.admin, world.project, "question", item.public_id, "A court's order.")
    last, browser = world.review(stage="audit"), world.browser(world.admin)
    assert [line["id"] for line in report_lines(audit)] == [last.public_id]
    assert (progress(audit).items, progress(audit).hits) == (1, [False])
    for path in ("audit/", "audit/tags/", "audit/scores/", "suspects/?decided=true"):
        page = browser.get(f"/p/dance/results/v1/{path}")
        assert page.status_code == 200 and "SECRET" not in page.text
    assert "SECRET" not in world.browser(world.validator).get(f"/items/{fixed.public_id}/").text
    assert freeze_corrected(world.admin, audit, "v2").has_hidden_test


def test_with_no_analyst_a_locale_without_validators_is_unstaffed(world):
    (original,) = imported(world, 1)
    translation(world, original, world.add_locale("FR", "fr"))
    audited(world)
    assert gaps(world) == []
    world.analyst.memberships.update(status="suspended")
    assert [(gap.locale.code, gap.count) for gap in unstaffed(world.project)] == [("FR-fr", 1)]
