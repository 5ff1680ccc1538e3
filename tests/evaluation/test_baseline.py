import pytest
from django.core.exceptions import ValidationError

from annotation.core.errors import Conflict
from annotation.items.drafts import save_draft
from annotation.items.sending import reopen_item, submit_item
from annotation.models import Reveal
from evaluation.baseline import STAGE
from evaluation.baseline.answers import PEOPLE
from evaluation.baseline.samples import baselines, close_baseline, draw_baseline, shortfall
from evaluation.results import sections
from evaluation.results.answers import Results
from evaluation.results.breakdowns import breakdown
from evaluation.results.facets import Cut
from exports.releases.freezing import freeze_release
from exports.takedowns.taking_down import take_down
from review.models import LedgerEntry
from review.pay.ledger import add_rate
from review.reviewing.claims import answer_claim
from tests.evaluation.making import evaluated, release_url, released
from tests.markup import unwrapped
from tests.world import together


def drawn(baseline):
    return list(baseline.items.order_by("pk").values_list("pin", flat=True))


def test_raters_appear_beside_models_whatever_order_the_release_gave_the_options(world, model_server):
    release = released(world, [{"question_type": "history"}] * 4 + [{}] * 4, balance_keys=True)
    evaluated(world, release, model_server)
    draw_baseline(world.analyst, release, size=8)
    assert sections.boards(Results(release))[0].people is None
    for right in [True] * 7 + [False]:
        world.answered(world.rater, right, STAGE)
    assert world.claim(world.rater, STAGE) is None
    [board] = sections.boards(Results(release))
    assert (board.people.micro.right, board.people.micro.n) == (7, 8)
    assert [each.model for each in board.standings] == ["m"]
    people = breakdown(Results(release), Cut("question_type", "text")).rows[0]
    assert (people.model, [score.n for score in people.scores.values()]) == (PEOPLE, [4, 4])
    assert [row.model for row in breakdown(Results(release), Cut("language", "text")).rows] == ["m"]
    test = sections.comparison(Results(release), "m", PEOPLE)["text"]
    assert (test.n, test.difference, test.p_value) == (16, 1 / 8, 1)
    assert [(each.answered, each.wanted) for each in baselines(release)] == [(8, 8)]


def test_the_seed_decides_the_sample_and_types_keep_their_shares(world):
    release, samples = released(world, [{"question_type": "history"}] * 5 + [{}] * 15), []
    for seed in (1, 2, 1):
        baseline = draw_baseline(world.admin, release, size=4, seed=seed)
        assert draw_baseline(world.admin, release, size=4, seed=seed) == baseline
        with pytest.raises(Conflict):
            draw_baseline(world.admin, release, size=5)
        assert baseline.items.filter(pin__revision__tags__question_type="history").count() == 1
        samples.append(drawn(baseline))
        close_baseline(world.admin, baseline)
    assert samples[0] == samples[2] != samples[1]
    with pytest.raises(ValidationError, match="only 20"):
        draw_baseline(world.admin, release, size=21)


def test_nobody_is_asked_what_they_could_have_seen_and_validators_answers_do_not_count(world):
    world.approved()
    release = freeze_release(world.admin, world.project, "v1")
    draw_baseline(world.admin, release, size=1, raters=9)
    colleague = world.person("colleague", ["annotator"], world.india)
    for name in ("annotator", "validator", "analyst", "admin", "colleague"):
        assert world.claim(world.person(name, ["rater"]), STAGE) is None, name
    assert world.claim(world.person("egyptian", ["rater"], world.egypt), STAGE) is None
    assert colleague.memberships.count() == 2 and sections.boards(Results(release)) == []
    assert world.claim(world.rater, STAGE)


def test_a_rater_sees_no_key_before_or_after_answering_and_answers_the_released_text(world):
    source = world.source()
    item = world.approved(source=source, explanation_en="They ring at each step.")
    release = freeze_release(world.admin, world.project, "v1")
    reopen_item(world.analyst, item, "Reword it.")
    submit_item(world.annotator, save_draft(world.annotator, item, {"question_en": "Which bells?"}))
    draw_baseline(world.admin, release, size=1)
    api, browser = world.api(world.rater), world.browser(world.rater)
    assert "Answer the next question" in browser.get("/p/dance/").text
    claim = api.post("/api/projects/dance/claims/", {"stage": STAGE}).json()
    page, choice = f"/claims/{claim['id']}/", {"choice": claim["options_en"].index("Ghungroo")}
    assert "tie to their ankles" in claim["question_en"]
    replies = [browser.get(page), answered := api.post(f"/api{page}answer/", choice)]
    replies += [browser.get(page, follow=True), browser.post(page, choice, follow=True)]
    replies += [browser.post(page, body, follow=True) for body in ({"decision": "approve"}, {"choice": 9})]
    shown = str(claim) + "".join(reply.text for reply in replies)
    secrets = ("They ring", source.passage, "answer_index", "Right option", "is right<")
    assert answered.status_code == 204 and not any(text in shown for text in secrets)
    assert api.get(f"/api/items/{item.public_id}/").status_code == 404
    [board] = world.api(world.admin).get(release_url(release, "results/")).json()["boards"]
    assert board["people"]["micro"]["right"] == 1


def test_a_closed_sample_and_a_question_taken_down_are_asked_no_more(world):
    release = released(world, 2)
    baseline = draw_baseline(world.admin, release, size=2)
    first = world.claim(world.rater, STAGE)
    take_down(world.admin, world.project, "question", first.revision.item.public_id, "A court said so.")
    second = world.claim(world.rater, STAGE)
    assert second.revision != first.revision
    close_baseline(world.admin, baseline)
    with pytest.raises(Conflict):
        answer_claim(world.rater, second, 0)
    assert world.claim(world.rater, STAGE) is None


def test_a_sample_neither_wants_nor_counts_answers_to_what_was_taken_down(world):
    release = released(world, 3)
    draw_baseline(world.admin, release, size=3)
    answered = world.answered(world.rater, stage=STAGE).revision.item
    for item in (answered, release.held().exclude(item=answered).first().item):
        take_down(world.admin, world.project, "question", item.public_id, "A court said so.")
    assert [(each.answered, each.wanted) for each in baselines(release)] == [(0, 1)]
    world.answered(world.rater, stage=STAGE)
    page = world.browser(world.admin).get("/p/dance/results/v1/raters/").text
    assert "A sample of 1 question<" in unwrapped(page) and "1 of 1 answers" in page


@pytest.mark.either_database
def test_a_sample_says_how_many_answers_nobody_can_give(world):
    release = released(world, 3)
    Reveal.objects.create(item=release.held().last().item, user=world.rater)
    world.person("analyst", ["rater"])
    world.person("egyptian", ["rater"], world.egypt)
    baseline = draw_baseline(world.admin, release, size=3, raters=2)

    def page():
        return unwrapped(world.browser(world.admin).get("/p/dance/results/v1/raters/").text)

    assert "cannot finish this sample: 4 answers" in page()
    world.answered(world.rater, stage=STAGE)
    world.claim(world.rater, STAGE)
    [listed] = world.api(world.admin).get(release_url(release, "baselines/")).json()["results"]
    assert (listed["answered"], listed["wanted"], listed["shortfall"]) == (1, 6, 4)
    world.person("second-rater", ["rater"])
    assert shortfall(baseline) == 1
    world.person("third-rater", ["rater"])
    assert "cannot finish" not in page()


def test_raters_who_race_fill_each_seat_once(live_world):
    world = live_world
    draw_baseline(world.admin, released(world, 1), size=1, raters=2)
    raters = [world.person(f"rater-{number}", ["rater"]) for number in range(4)]
    raced = together(*(lambda rater=rater: world.claim(rater, STAGE) for rater in raters))
    assert not any(isinstance(each, Exception) for each in raced)
    assert sorted(claim.seat for rater in raters if (claim := world.claim(rater, STAGE))) == [0, 1]


def test_a_passage_read_for_one_question_rules_a_rater_out_for_the_others(world):
    passage, terms = {"source": {"passage": "Dancers tie on ghungroo."}}, {"source": {"licence": "CC0-1.0"}}
    release = released(world, [passage, passage, terms, terms, {}])
    pins = {pin.record["question_en"][-2]: pin for pin in release.held()}
    for number in "13":
        Reveal.objects.create(item=pins[number].item, user=world.rater)
    draw_baseline(world.admin, release, size=5)
    asked = {world.answered(world.rater, True, STAGE).revision for _ in range(2)}
    assert asked == {pins[number].revision for number in "45"} and world.claim(world.rater, STAGE) is None


def test_a_rater_is_paid_once_for_an_answer_whether_right_or_wrong(world):
    add_rate(world.admin, world.project, activity="other_review", amount=7, currency="USD")
    draw_baseline(world.admin, released(world, 2), size=2)
    for right in (True, False):
        claim = world.answered(world.rater, right, STAGE)
        answer_claim(world.rater, claim, claim.order.index(claim.choice))
    assert [entry.amount for entry in LedgerEntry.objects.filter(user=world.rater)] == [7, 7]
