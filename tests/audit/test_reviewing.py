import pytest

from annotation.access import get_member
from annotation.items.sending import reopen_item
from annotation.models import Item
from evaluation.audit.evidence import stored_evidence
from evaluation.audit.models import AuditItem
from evaluation.audit.opening import open_audit
from evaluation.audit.ordering import hear_new_runs_everywhere
from evaluation.results.corrections import corrections
from exports.errata.entries import errata
from exports.releases.freezing import freeze_release
from exports.releases.selection import candidates
from exports.verifying import families as family_checks
from exports.verifying import items as item_checks
from exports.verifying import reviews as review_checks
from review.models import LedgerEntry
from review.quality.staffing import unstaffed
from review.reviewing.claims import skip_claim, waiting_count
from review.stages import STAGES
from tests.audit.making import answer
from tests.evaluation.making import release_url
from tests.exports.making import imported
from tests.translating import member, translation

REKEYED = {"defects": ["wrong-key"], "fix": {"answer_index": 3}}


def doubting(world, *doubted, opened=True, **options):
    """Two models take the last option on these items, in every language."""
    release, ids = (
        freeze_release(world.admin, world.project, "v1", **options),
        {each.public_id for each in doubted},
    )
    for name in ("one", "two"):
        answer(release, name, lambda record, _language: bool({record.id, record.original_id} & ids))
    if opened:
        open_audit(world.analyst, release)
    return release


def audit(world, decision="approve", reviewer=None, stage="audit", **verdict):
    return world.review(decision, reviewer, stage, **verdict)


def row(item):
    return AuditItem.objects.get(pin__item=item)


def faults():
    checks = (item_checks.revisions, item_checks.amendments, family_checks.translations)
    checks += (review_checks.approvals, review_checks.independence, review_checks.pay)
    return [line for check in checks for line in check()]


@pytest.mark.postgresql
def test_a_doubted_key_is_answered_blind_and_corrected_by_the_api(world):
    items = imported(world, 12)
    release = doubting(world, items[7], opened=False, balance_keys=True)
    opened = world.api(world.analyst).post(release_url(release, "audit/"))
    assert (opened.status_code, opened.json()["closed"]) == (201, False)
    api = world.api(world.validator)
    claim = api.post("/api/projects/dance/claims/", {"stage": "audit"}).json()
    assert (claim["item"], claim["briefing"]) == (items[7].public_id, None)
    right, url = claim["options_en"].index("Damaru"), f"/api/claims/{claim['id']}"
    briefing = api.post(f"{url}/answer/", {"choice": right}).json()["briefing"]
    assert briefing["reasons"][0] == "Models agree on another option: 2 of 2, in English."
    votes = {each["choice"]: each["models"] for each in briefing["votes"][0]["options"] if each["models"]}
    assert votes == {right: ["one", "two"]}
    verdict = {"decision": "revise", "defects": ["wrong-key"], "fix": {"answer_index": right}}
    assert [api.post(f"{url}/verdict/", verdict).json()["state"] for _twice in range(2)] == ["approved"] * 2

    item, found = Item.objects.get(pk=items[7].pk), row(items[7])
    assert (item.revision.number, item.revision.answer_index, item.draft.answer_index) == (2, 3, 3)
    assert (found.status, found.defects, found.corrected) == ("defective", ["wrong-key"], item.revision)
    assert found.pin.record["options_en"][found.corrected_answer] == "Damaru"
    assert corrections(release) == {item.public_id: found.corrected_answer}
    assert [(each.found_by, each.status) for each in errata(release)] == [("audit", "fixed")]
    assert [entry.amount for entry in LedgerEntry.objects.all()] == [5]
    assert candidates(world.project, {}).filter(reason="").count() == 12 and not faults()


@pytest.mark.parametrize(
    ("decision", "verdict", "status", "state", "revisions"),
    [
        ("approve", {}, "sound", "approved", 1),
        ("reject", {"defects": ["off-topic"]}, "defective", "rejected", 1),
        ("revise", {"defects": ["wrong-key"]}, "defective", "changes_requested", 1),
        ("revise", {"fix": {"answer_index": 3}}, "defective", "approved", 2),
        (
            "revise",
            {"defects": ["unclear-question"], "fix": {"question_en": "What is tied on?"}},
            "defective",
            "approved",
            2,
        ),
        # A new key leaves the wording as unclear as it was.
        (
            "revise",
            REKEYED | {"defects": ["wrong-key", "unclear-question"]},
            "defective",
            "changes_requested",
            1,
        ),
    ],
)
def test_what_a_verdict_does_to_a_team_s_own_item(world, decision, verdict, status, state, revisions):
    doubting(world, world.approved())
    assert world.claim(stage="audit") is None
    item = audit(world, decision, world.both, **verdict)
    assert (row(item).status, item.state, item.revision.number) == (status, state, revisions)
    assert {each.writer for each in item.revision.texts} == {world.annotator}
    assert world.claim(world.analyst, "audit") is None and not faults()


def test_an_agreed_fix_waits_for_the_quorum_and_the_first_verdict_stays_secret(world):
    world.configure(quorum=2)
    items = imported(world, 12)
    release = doubting(world, items[3])
    item = audit(world, "revise", note="SECRET", **REKEYED)
    assert (item, item.revision.number, row(item).status, errata(release)) == (items[3], 1, "unreviewed", [])
    claim = world.answered(world.both, stage="audit")
    for path in (f"/claims/{claim.pk}/", f"/items/{item.public_id}/"):
        page = world.browser(world.both).get(path)
        assert page.status_code == 200 and "SECRET" not in page.text
    assert world.claim(world.analyst, "audit").revision.item != item
    assert audit(world, "revise", world.both, **REKEYED).revision.answer_index == 3
    assert len(errata(release)) == 1


@pytest.mark.parametrize(
    ("other", "ruling", "status", "key"),
    [
        ({"decision": "approve"}, {"decision": "approve"}, "sound", 1),
        (
            {"decision": "revise", "defects": ["unclear-options"]},
            {"decision": "revise", **REKEYED},
            "defective",
            3,
        ),
        (
            {"decision": "revise", **REKEYED, "fix": {"answer_index": 0}},
            {"decision": "revise", **REKEYED},
            "defective",
            3,
        ),
    ],
)
def test_a_disagreement_goes_to_an_analyst_who_had_no_part_in_it(world, other, ruling, status, key):
    world.configure(quorum=2)
    release = doubting(world, *imported(world, 1))
    audit(world, "revise", **REKEYED)
    item = audit(world, reviewer=world.analyst, **other)
    assert (row(item).status, item.state, item.revision.number) == ("disputed", "in_review", 1)
    assert (errata(release), world.claim(world.analyst, "adjudication"), world.claim(world.both)) == (
        [],
        None,
        None,
    )
    assert [gap.stage.name for gap in unstaffed(world.project)] == ["adjudication"]
    third = world.person("third", ["analyst"])
    page = world.browser(third).get(f"/claims/{world.answered(third, stage='adjudication').pk}/").text
    assert "dance-validator" in page and "votes in English" in page
    item = audit(world, reviewer=third, stage="adjudication", **ruling)
    assert (row(item).status, item.state, item.disputed, item.revision.answer_index) == (
        status,
        "approved",
        False,
        key,
    )
    assert corrections(release) == ({item.public_id: 3} if key == 3 else {}) and not faults()


def test_the_order_learns_which_tag_value_is_bad(world):
    items = imported(world, [{"dance": name} for name in ("Kathak", "Odissi", "Sattriya", "Chhau")] * 6)
    doubting(world, items[1])
    assert audit(world, "revise") == items[1]
    assert [audit(world, "revise").tags["dance"] for _each in range(4)] == ["Odissi"] * 4
    claim = world.answered(stage="audit")
    [reason] = STAGES["audit"].briefing(claim, claim.revision.item)["reasons"]
    assert reason == "Among questions tagged “Odissi”, reviewers have found defects in 5 of 5."


def test_a_column_that_names_a_topic_is_a_group_and_one_of_labels_is_not(world):
    items = imported(world, [{"Subject": f"Secret {n % 3}", "verdict": f"label {n % 2}"} for n in range(18)])
    release = doubting(world, items[1])
    assert [axis.name for axis in stored_evidence(release.pk).ranking.axes] == ["column:Subject"]
    assert [audit(world, "revise").draft.extra["Subject"] for _each in range(3)] == ["Secret 1"] * 3
    page = world.browser(world.validator).get(f"/claims/{world.answered(stage='audit').pk}/").text
    assert "with the same “Subject”" in page and "Secret" not in page


def test_every_item_is_offered_once_to_those_who_may_take_it(world):
    items = imported(world, 20)
    release = doubting(world, opened=False)
    assert world.claim(stage="audit") is None
    open_audit(world.admin, release)
    reopen_item(world.admin, items[0], "Elsewhere.")
    assert world.claim(world.foreigner, "audit") is None
    assert waiting_count(get_member(world.validator, "dance"), STAGES["audit"]) == 19
    offered = []
    while claim := world.claim(stage="audit"):
        offered.append(skip_claim(world.validator, claim).revision.item)
    assert sorted(offered, key=lambda item: item.pk) == items[1:] != offered


def test_a_later_run_reorders_and_closing_takes_claims_back(world):
    items = imported(world, 12)
    release = freeze_release(world.admin, world.project, "v1")
    open_audit(world.admin, release)
    answer(release, "late", lambda record, _language: record.id == items[5].public_id)
    hear_new_runs_everywhere()
    claim, api = world.answered(stage="audit"), world.api(world.analyst)
    assert claim.revision.item == items[5]
    assert api.delete(release_url(release, "audit/")).status_code == 204
    late = world.api(world.validator).post(f"/api/claims/{claim.pk}/verdict/", {"decision": "approve"})
    assert (late.status_code, world.claim(stage="audit")) == (409, None)
    open_audit(world.admin, release)
    open_audit(world.admin, freeze_release(world.admin, world.project, "v2"))
    assert api.get(release_url(release, "audit/")).json()["closed"]


@pytest.mark.parametrize("found_in", ["original", "translation"])
def test_a_key_corrected_in_one_language_is_corrected_in_all(world, found_in):
    originals, tamil = imported(world, 8), world.add_locale("IN", "ta")
    family = [originals[2], translation(world, originals[2], tamil)]
    release = doubting(world, originals[2])
    reviewer = member(world, tamil, "validator") if found_in == "translation" else world.validator
    assert audit(world, "revise", reviewer, **REKEYED) == family[found_in == "translation"]
    for item in Item.objects.filter(pk__in=[each.pk for each in family]):
        found = row(item)
        assert (item.state, item.revision.answer_index, item.is_stale) == ("approved", 3, False)
        assert (found.status, found.corrected_answer, found.corrected) == ("defective", 3, item.revision)
    assert corrections(release) == {item.public_id: 3 for item in family}
    assert world.claim(world.analyst, "audit").revision.item not in family


def test_one_verdict_of_two_on_a_translation_does_not_hold_its_family(world):
    (original,), tamil = imported(world, 1), world.add_locale("IN", "ta")
    translation(world, original, tamil)
    world.configure(quorum=2)
    doubting(world)
    first, second = member(world, tamil, "validator"), world.person("second", ["validator"], tamil)
    assert audit(world, "revise", first, defects=["no-right-option"]).original.state == "approved"
    assert audit(world, "revise", second, defects=["no-right-option"]).original.state == "changes_requested"
    assert row(original).defects == ["no-right-option"]


def test_the_doubted_list_is_the_audit_s_order_and_keeps_an_analyst_blind(world):
    items = imported(world, 16)
    release = doubting(world, *items[:2])

    def listed(user, **query):
        return world.api(user).get(release_url(release, "suspects/"), query).json()["results"]

    assert [(each["record"], each["signals"]) for each in listed(world.analyst)] == [(None, [])] * 2
    assert "Damaru" not in world.browser(world.analyst).get("/p/dance/results/v1/suspects/").text
    first, second = (each["item"] for each in listed(world.admin))
    assert audit(world, reviewer=world.analyst).public_id == first
    assert [each["item"] for each in listed(world.admin)] == [second]
    [decided] = listed(world.analyst, decided="true")
    assert (decided["decision"], decided["record"]["id"]) == ("sound", first)
