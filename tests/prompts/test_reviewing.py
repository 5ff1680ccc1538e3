import itertools

from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.core.answer_formats import FORMATS
from annotation.core.defects import defects_of
from annotation.core.kinds import KINDS
from annotation.core.records import Record
from annotation.items.fixes import accept_fix
from annotation.items.records import draft_record
from review.models import Verdict
from review.quality.sensitivity import flag_item
from review.reviewing.checklist import checklist
from tests.markup import unwrapped
from tests.world import World, prompt

ALL = ["harmless-alone", "issue-together", "real-there"]


def take(api, stage="validation", slug="manners"):
    return api.post(f"/api/projects/{slug}/claims/", {"stage": stage}, format="json").json()


def decide(api, claim, decision="approve", **body):
    return api.post(f"/api/claims/{claim['id']}/verdict/", {"decision": decision, **body}, format="json")


def test_a_validator_sees_the_whole_prompt_and_approves_by_confirming_three_things(world):
    world.submitted()
    api = world.api(world.validator)
    claim = take(api)
    assert prompt(1).items() <= claim.items()
    assert (claim["to_confirm"], "options" in claim) == (ALL, False)
    assert api.get(claim["image_url"]).status_code == 200
    for body, why in (
        ({}, "confirm this too"),
        ({"confirmed": ALL[:2]}, "real there"),
        ({"decision": "reject", "confirmed": ALL, "defects": ["issue-not-real"]}, "both confirmed"),
        ({"decision": "reject", "defects": ["wrong-key"]}, "Unknown defect"),
        ({"decision": "revise", "fix": {"options": ["A", "B"]}}, "no such field"),
    ):
        refused = decide(api, claim, **body)
        assert (refused.status_code, why in refused.text) == (400, True), refused.text
    assert api.post(f"/api/claims/{claim['id']}/answer/", {"choice": 0}, format="json").status_code == 409
    for _ in range(2):
        assert decide(api, claim, confirmed=ALL).json()["state"] == "approved"
    assert Verdict.objects.get().confirmed == ALL


def test_a_prompt_with_no_picture_has_only_its_issue_confirmed(world):
    world.submitted(source=None)
    assert take(world.api(world.validator))["to_confirm"] == ["real-there"]


def test_a_fix_to_the_norm_is_proposed_on_the_page_and_accepted(world):
    item, claim = world.submitted(), world.claim()
    typed = {f"fix-{name}": text for name, text in prompt(1, norm_en="Leather is no fit gift.").items()}
    world.browser(world.validator).post(f"/claims/{claim.pk}/", {"decision": "revise", **typed})
    assert Verdict.objects.get().fix == {"norm_en": "Leather is no fit gift."}
    item = accept_fix(world.annotator, item)
    assert (item.state, draft_record(item).english.norm) == ("in_review", "Leather is no fit gift.")


def test_an_adjudicator_sees_what_each_validator_confirmed(world):
    world.configure(quorum=2)
    world.submitted()
    world.review()
    world.review("reject", world.both, confirmed=ALL[:2], defects=["issue-not-real"])
    api = world.api(world.analyst)
    claim = take(api, "adjudication")
    assert [given["confirmed"] for given in claim["briefing"]["verdicts"]] == [ALL, ALL[:2]]
    page = world.browser(world.analyst).get(f"/claims/{claim['id']}/").text
    assert "Not confirmed: The issue is real there" in unwrapped(page)
    assert "Blind answer" not in page
    assert decide(api, claim, confirmed=ALL).json()["state"] == "approved"
    figures = api.get("/api/projects/manners/quality/").json()["overall"]
    assert (figures["kappa"]["n"], figures["first_pass"]["n"]) == (1, 1)
    assert list(figures["defects"]) == ["issue-not-real"]
    assert not {"blind_agreement", "gold"} & figures.keys()


def test_spot_checks_go_by_category_and_sensitivity_asks_for_no_confirmation(world):
    gift, _meal = world.approved(), world.approved(category="dining")
    api = world.api(world.analyst)
    samples = "/api/projects/manners/samples/"
    assert api.post(samples, {"size": 1, "stratify_by": "question_type"}, format="json").status_code == 400
    sample = api.post(samples, {"size": 1, "category": "gifts"}, format="json").json()
    claim = take(api, "spot_check")
    assert (claim["item"], claim["to_confirm"]) == (gift.public_id, ALL)
    flag_item(world.analyst, gift, "Is it fair to say so?")
    assert decide(api, take(api, "sensitivity")).status_code == 200
    assert decide(api, claim, "revise", defects=["wrong-norm"]).json()["state"] == "changes_requested"
    assert api.get(f"/api/samples/{sample['id']}/").json()["defective"] == 1


def test_reviewing_a_prompt_takes_no_more_queries_than_a_question(world):
    def queries(there):
        there.submitted()
        api = there.api(there.validator)
        with CaptureQueriesContext(connection) as captured:
            claim = take(api, slug=there.slug)
            if "options" in claim:
                api.post(f"/api/claims/{claim['id']}/answer/", {"choice": 0}, format="json")
            assert decide(api, claim, confirmed=claim.get("to_confirm", []), note="Sound.").status_code == 200
        return len(captured)

    assert queries(world) < queries(World())


def test_each_kinds_checklist_offers_exactly_its_defects():
    for kind, format in itertools.product(KINDS.values(), FORMATS.values()):
        points = checklist(Record(kind=kind, format=format, image="a.png", original_id="a"))
        offered = [defect for point in points for defect in point.defects]
        assert sorted(offered) == sorted(defects_of(kind, format))
