import json
from types import SimpleNamespace

import pytest
from django.core.exceptions import ValidationError
from django.db import connection

from annotation.core.errors import Conflict
from annotation.items.drafts import save_draft
from annotation.items.sending import reopen_item, submit_item
from annotation.models import Item, State
from exports.formats.evidence import spot_check_section
from review.models import LedgerEntry, Sample
from review.quality import batches, samples
from review.quality.appeals import appeal_item
from review.quality.evidence import defects_found, evidence_for
from review.quality.results import result_of
from review.quality.samples import Design, draw_sample
from review.quality.sending_back import send_back
from review.quality.staffing import unstaffed
from review.reviewing.claims import skip_claim
from tests.world import picture, together

SAMPLES = "/api/projects/dance/samples/"


def unreviewed(world, count, **changes):
    """Approved with no verdict, as imported items can be."""
    items = [world.submitted(**changes) for _ in range(count)]
    Item.objects.filter(pk__in=[item.pk for item in items]).update(state=State.APPROVED)
    return items


def check(world, decision="approve"):
    return world.review(decision, world.analyst, "spot_check")


@pytest.mark.either_database
def test_two_defects_in_59_bound_the_rate_at_the_published_value(world):
    unreviewed(world, 62)
    client = world.api(world.analyst)
    drawn = world.api(world.admin).post(SAMPLES, {"purpose": "spot_check", "size": 59})
    url = f"/api/samples/{drawn.json()['id']}/"
    assert (drawn.status_code, drawn.json()["checked"], drawn.json()["upper_bound"]) == (201, 0, None)
    seen = []
    while (claim := client.post("/api/projects/dance/claims/", {"stage": "spot_check"})).status_code == 200:
        if len(seen) == 58:
            assert (client.get(url).json()["defective"], client.get(url).json()["upper_bound"]) == (2, None)
        claim = claim.json()
        client.post(f"/api/claims/{claim['id']}/answer/", {"choice": claim["options_en"].index("Ghungroo")})
        verdict = [{"decision": "reject", "note": "No."}, {"decision": "revise", "defects": ["wrong-key"]}]
        client.post(
            f"/api/claims/{claim['id']}/verdict/", (verdict[len(seen) :] or [{"decision": "approve"}])[0]
        )
        seen.append(Item.objects.get(public_id=claim["item"]))
    result = client.get(url).json()
    assert (result["size"], result["checked"], result["defective"], result["passed"]) == (59, 59, 2, None)
    assert result["upper_bound"] == pytest.approx(0.1029, abs=5e-5)
    assert [item.state for item in seen] == [State.CHANGES_REQUESTED] * 2 + [State.APPROVED] * 57
    assert [item.revision_id for item in seen] == samples.redraw(Sample.objects.get())
    plan = client.post(f"{SAMPLES}plan/", {"max_rate": 0.05, "size": 59}).json()
    assert (plan["allowed"], round(plan["chance_good_passes"], 2), plan["warning"]) == (0, 0.55, None)
    assert "cannot pass" in client.post(f"{SAMPLES}plan/", {"max_rate": 0.05, "size": 58}).json()["warning"]
    assert Sample.objects.count() == 1


def test_a_census_gives_its_exact_rate_beside_the_bound_and_a_failed_batch_goes_back(world):
    items = [world.approved() for _ in range(4)]
    client = world.api(world.analyst)
    url = f"/api/samples/{client.post(SAMPLES, {'max_rate': 0.05}).json()['id']}/"
    assert client.post(f"{url}send-back/").status_code == 409
    defective = check(world, "revise")
    for _ in range(3):
        check(world)
    result = client.get(url).json()
    assert (result["size"], result["exact_rate"], result["status"]) == (4, 0.25, "failed")
    assert result["upper_bound"] == pytest.approx(0.7514, abs=5e-5)
    late = world.approved()
    assert [client.post(f"{url}send-back/").json()["sent_back"] for _ in range(2)] == [True, True]
    assert set(Item.objects.filter(state=State.IN_REVIEW)) == set(items) - {defective}
    assert {world.review() for _ in range(3)} == set(items) - {defective}
    assert LedgerEntry.objects.filter(activity="authoring").count() == 5

    revisions = [item.revision_id for item in (*items[:2], late)]
    evidence = json.loads(json.dumps(evidence_for(world.project, revisions)))
    assert [(each["covered"], each["status"]) for each in evidence["spot_checks"]] == [(2, "failed")]
    assert evidence["blind_agreement"]["n"] == 3
    assert [verdict.claim.revision.item for verdict in defects_found(world.project.pk)] == [defective]
    assert not defects_found(world.project.pk).filter(claim__revision=late.revision_id)


def test_a_defect_found_before_approval_is_no_erratum(world):
    world.submitted()
    submit_item(world.admin, world.review("revise"))
    world.review()
    assert not defects_found(world.project.pk)


def test_an_analyst_finds_the_key_nowhere_until_their_answer_is_stored(world):
    source = world.source()
    item = world.approved(source=source, explanation_en="SECRET", evidence="ghungroo")
    client = world.browser(world.analyst)
    assert b"SECRET" in client.get(f"/items/{item}/").content
    sample = draw_sample(world.analyst, world.project, Design(size=1))
    claim = world.claim(world.analyst, "spot_check")
    paths = [f"/items/{item}/{part}" for part in ("", "gold/", "flag/", "appeal/")]
    paths += [f"/api/items/{item}/{part}" for part in ("", "history/", "revisions/")]
    paths += [f"/claims/{claim.pk}/", f"/p/dance/write/{item}/", "/api/projects/dance/items/"]
    replies = [client.get(path) for path in paths]
    replies += [client.post(f"/api/items/{item}/{action}/", {"reason": "x"}) for action in ("reopen", "flag")]
    for reply in replies:
        assert not any(
            leak in reply.content for leak in (b"SECRET", b"answer_index", b"Right option", b"<mark>")
        )
    lists = ["/p/dance/items/", f"/sources/{source.public_id}/", f"/samples/{sample.pk}/"]
    lists += [f"/p/dance/quality/items/?measure={measure}" for measure in ("key-B", "blind")]
    for path in lists:
        assert item.public_id.encode() not in client.get(path).content, path
    assert client.get("/api/projects/dance/quality/shortcuts/").json()["overall"]["n"] == 0
    assert b"SECRET" in world.browser(world.admin).get(f"/items/{item}/").content
    other = world.browser(world.person("late", ["analyst"]))
    world.answered(world.analyst, stage="spot_check")
    assert [who.get(f"/items/{item}/").status_code for who in (client, other)] == [200, 403]
    check(world)
    assert other.get(f"/items/{item}/").status_code == 200


def test_nobody_checks_what_they_wrote_or_validated(world):
    world.approved(world.both)
    draw_sample(world.admin, world.project, Design(size=1))
    for name in ("both", "validator"):
        assert world.claim(world.person(name, ["analyst"]), "spot_check") is None
    assert unstaffed(world.project) == []
    world.analyst.memberships.update(status="suspended")
    assert [gap.stage.name for gap in unstaffed(world.project)] == ["spot_check"]


def test_neither_a_skip_nor_an_edit_takes_an_item_out_of_its_sample(world):
    unreviewed(world, 2)
    sample = draw_sample(world.admin, world.project, Design(size=2))
    skipped = skip_claim(world.analyst, world.claim(world.analyst, "spot_check"))
    item = reopen_item(world.admin, skipped.revision.item, "Mend it.")
    submit_item(world.annotator, save_draft(world.annotator, item, {"answer_index": 0}))
    world.review()
    assert check(world) != item
    assert world.claim(world.analyst, "spot_check").revision == skipped.revision
    # Whoever approved the edit did not know of this defect.
    assert check(world, "revise").state == State.IN_REVIEW
    assert result_of(sample).defective == 1


def test_an_abandoned_sample_stays_on_record_and_claims_nothing(world):
    items = unreviewed(world, 2)
    sample = draw_sample(world.admin, world.project, Design(size=2, max_rate=0.6))
    check(world, "revise")
    world.answered(world.analyst, stage="spot_check")
    samples.abandon_sample(world.analyst, sample, "The batch changed.")
    assert world.claim(world.analyst, "spot_check") is None
    with pytest.raises(Conflict):
        send_back(world.analyst, sample)
    assert world.api(world.analyst).get("/api/projects/dance/items/").json()["count"] == len(items)
    (listed,) = evidence_for(world.project, [])["spot_checks"]
    assert (listed["status"], listed["defective"], listed["upper_bound"]) == ("abandoned", 1, None)


@pytest.mark.parametrize(
    ("facet", "code"),
    [
        ("locale", "EG-ar"),
        ("question_type", "history"),
        ("modality", "image"),
        ("author", "dance-both"),
        ("validator", "dance-validator"),
    ],
)
def test_a_draw_can_be_limited_to_or_divided_by_each_facet(world, facet, code):
    odd = world.approved(world.both, question_type="history", source=world.source(image=picture()))
    Item.objects.filter(pk=odd.pk).update(locale=world.egypt)
    unreviewed(world, 3)
    client = world.api(world.analyst)
    limited = client.post(SAMPLES, {"size": 1, facet: code}).json()
    assert (limited["population"], limited["limits"]) == (1, {facet: code})
    assert Sample.objects.get().drawn.get().item == odd
    strata = client.post(SAMPLES, {"size": 2, "stratify_by": facet}).json()["strata"]
    assert sorted((each["group"] == code, each["population"], each["size"]) for each in strata) == [
        (False, 3, 1),
        (True, 1, 1),
    ]


def test_unequal_strata_give_an_approximate_interval(world):
    unreviewed(world, 8)
    unreviewed(world, 3, question_type="history")
    design = Design(size=4, stratify_by="question_type", allocation="equal", max_rate=0.9)
    sample = draw_sample(world.analyst, world.project, design)
    for _ in range(4):
        check(world)
    result = result_of(sample)
    assert (result.estimate.method, result.plan, result.passed) == ("korn-graubard", None, True)
    assert b"approximate" in world.browser(world.analyst).get(f"/samples/{sample.pk}/").content


@pytest.mark.parametrize(
    ("design", "field"),
    [
        ({}, "size"),
        ({"size": 3}, "size"),
        ({"size": 0}, "size"),
        ({"max_rate": 5}, "max_rate"),
        ({"max_rate": float("nan")}, "max_rate"),
        ({"size": 1, "confidence": 95}, "confidence"),
        ({"size": 1, "limits": {"author": "nobody"}}, "author"),
    ],
)
def test_an_impossible_design_names_its_field(world, design, field):
    unreviewed(world, 2)
    with pytest.raises(ValidationError) as refusal:
        draw_sample(world.analyst, world.project, Design(**design))
    assert list(refusal.value.message_dict) == [field]


def test_a_double_click_draws_once_and_checkers_never_share_an_item(live_world):
    world = live_world
    unreviewed(world, 6)
    drawn = together(*[lambda: draw_sample(world.analyst, world.project, Design(size=4))] * 3)
    assert set(drawn) == {Sample.objects.get()}
    checkers = [world.person(f"a{number}", ["analyst"]) for number in range(4)]
    taken = together(*(lambda who=who: world.claim(who, "spot_check") for who in checkers))
    assert len({claim.revision_id for claim in taken}) == 4


def test_the_only_analyst_is_warned_of_what_they_adjudicated_before_and_after_the_draw(world):
    world.submitted()
    appeal_item(world.annotator, world.review("reject"), "It is sound.")
    world.review("approve", world.analyst, "adjudication")
    world.approved()
    client = world.api(world.analyst)
    plan = client.post(f"{SAMPLES}plan/", {"size": 2}).json()
    assert "No analyst may check 1 item of this batch" in plan["staffing_warning"]
    drawn = client.post(SAMPLES, {"size": 2}).json()["id"]
    page = world.browser(world.analyst).get(f"/samples/{drawn}/")
    assert b"No analyst may check 1 drawn item." in page.content
    world.person("second", ["analyst"])
    assert client.get(f"/api/samples/{drawn}/").json()["staffing_warning"] is None


def test_the_only_analyst_is_offered_a_batch_that_they_can_finish(world):
    world.submitted()
    appeal_item(world.annotator, world.review("reject"), "It is sound.")
    world.review("approve", world.analyst, "adjudication")
    with pytest.raises(ValidationError, match="No analyst may check any"):
        draw_sample(world.analyst, world.project, Design(size=1, only_checkable=True))
    items = [world.approved(), world.approved()]
    client, asked = world.browser(world.analyst), {"max_rate": 5, "confidence": 95, "allocation": "equal"}
    assert b"Plan it without them" in client.post("/p/dance/samples/new/", asked).content
    asked["only_checkable"] = "on"
    plan = client.post("/p/dance/samples/new/", asked)
    assert b"Check 2 of 2" in plan.content and b"Plan it without them" not in plan.content
    result_page = client.post("/p/dance/samples/new/", asked | {"planned": plan.context["planned"]}).url
    went_to = []
    for _ in items:
        claim = world.answered(world.analyst, stage="spot_check")
        went_to.append(client.post(f"/claims/{claim.pk}/", {"decision": "approve"}).url)
    assert went_to[0].startswith("/claims/") and went_to[1] == result_page
    assert b"leaves out 1 item that no analyst may check" in client.get(result_page).content
    assert b"All approved items" not in client.get("/p/dance/samples/").content
    result = world.api(world.analyst).get(f"/api{result_page}").json()
    assert (result["status"], result["population"], result["left_out"]) == ("passed", 2, 1)
    about = SimpleNamespace(facts={"evidence": evidence_for(world.project, [1])}, nouns="questions")
    assert "leaves out 1 that no analyst" in spot_check_section(about)[-1]


def test_a_repeated_request_draws_again_only_once_its_sample_has_ended(world):
    unreviewed(world, 2)
    client = world.api(world.analyst)
    first = client.post(SAMPLES, {"size": 1}).json()["id"]
    unreviewed(world, 1)
    assert client.post(SAMPLES, {"size": 1, "locale": ""}).json()["id"] == first
    check(world)
    assert client.post(SAMPLES, {"size": 1}).json()["id"] != first
    client.post(SAMPLES, {"size": 2})
    world.api(world.admin).post(SAMPLES, {"size": 2})
    assert Sample.objects.count() == 4


def test_a_batch_is_read_outside_the_transaction_and_a_draw_made_meanwhile_is_the_answer(world, monkeypatch):
    unreviewed(world, 2)
    depth, population, meanwhile = len(connection.atomic_blocks), batches.population, []

    def slowly(*arguments, **options):
        assert len(connection.atomic_blocks) == depth
        monkeypatch.undo()
        meanwhile.append(draw_sample(world.analyst, world.project, Design(size=1)))
        return population(*arguments, **options)

    monkeypatch.setattr(batches, "population", slowly)
    assert [draw_sample(world.analyst, world.project, Design(size=1))] == meanwhile == [Sample.objects.get()]


def test_a_later_sample_says_that_an_earlier_one_is_served_first(world):
    unreviewed(world, 2)
    first, later = (draw_sample(world.analyst, world.project, Design(size=size)) for size in (1, 2))

    def told(sample):
        return "earlier spot check" in world.browser(world.analyst).get(f"/samples/{sample.pk}/").text

    assert (told(first), told(later)) == (False, True)
    check(world)
    assert not told(later)
