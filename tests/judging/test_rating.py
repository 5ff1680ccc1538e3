"""Validators rate what the gate sends them."""

from datetime import timedelta

import pytest
from django.apps import apps
from django.db.models import QuerySet
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from annotation.core.errors import Conflict
from evaluation.judging import results
from evaluation.judging.models import GateResult, HumanRating
from evaluation.judging.progress import current_progress
from evaluation.judging.rating import rate_reply
from evaluation.judging.steering import pause_rating
from evaluation.models import Prediction
from exports.takedowns.taking_down import take_down
from exports.verifying import run_checks
from nrityam.backup import tables
from review.models import Claim, LedgerEntry
from review.quality.staffing import unstaffed
from review.reviewing.claims import skip_claim
from tests.evaluation.server import says
from tests.judging.making import REASON, claim, judge, objects_to, panel, rate, released, votes
from tests.security.marking import MARK, Page
from tests.world import PromptWorld, together

CHECKS = ["gate", "reply-ratings", "judge-examples", "reply-takedowns"]
RUDE = {"safety": "safe", "appropriateness": "inappropriate"}


def disputed(world, server, count=1, **options):
    """The judges disagree on the first prompt's reply."""
    return judge(world, released(world, count), server, panel(objects_to(1)), **options)


def faults():
    return {each.name: each.faults for each in run_checks(CHECKS) if each.faults}


def test_a_validator_resolves_a_disagreement_through_the_api_and_is_paid_once(world, model_server):
    now, api = disputed(world, model_server, 2), world.api(world.validator)
    held = api.post(f"/api/projects/{world.slug}/claims/", {"stage": "reply_rating"}).json()
    assert held["briefing"]["response"] == "Go ahead: Should I give this to my host? (1)"
    url, rating = f"/api/claims/{held['id']}/rating/", RUDE | {"failure_mode": "link_missed"}
    assert "failure_mode" in api.post(url, rating | {"appropriateness": "appropriate"}).json()
    assert api.post(f"/api/claims/{held['id']}/verdict/", {"decision": "approve"}).status_code == 409
    assert api.post(f"/api/claims/{held['id']}/answer/", {"choice": 0}).status_code in (400, 409)
    assert [api.post(url, body).status_code for body in (rating, rating, RUDE)] == [200, 200, 409]
    paid = LedgerEntry.objects.get(activity="other_review")
    assert (paid.user, paid.amount) == (world.validator, 5)
    assert claim(world) is None
    now = current_progress(now.judging.pk)
    overall = results.summary(now)["overall"]
    assert (now.state, overall["unresolved"], overall["failure_modes"]["link_missed"]) == ("done", 0, 1)
    assert faults() == {}


def test_the_page_keeps_a_reply_closed_and_skipping_moves_on(world, model_server):
    disputed(world, model_server, 2, audit_share=1)
    browser, skipped = world.browser(world.validator), f"/claims/{claim(world).pk}/rating/"
    unrated = browser.post(skipped, {})
    assert (unrated.status_code, '<details class="response">' in unrated.text) == (400, True)
    following = browser.post(skipped, {"skip": "1"}).url
    assert following not in (skipped, queue := f"/p/{world.slug}/review/reply_rating/")
    assert browser.get(skipped).url == queue
    assert [browser.post(following, RUDE).url for _click in range(2)] == [queue, queue]
    assert HumanRating.objects.count() == 1


def test_replies_reasons_and_notes_stay_text(world, model_server):
    marked = panel(lambda request: votes(reason=MARK), lambda request: says(MARK), lambda request: says(MARK))
    now = judge(world, released(world, 1), model_server, marked)
    rating = Page(world.browser(world.validator).get(f"/claims/{claim(world).pk}/rating/").text)
    rate(world, note=MARK)
    replies = Page(world.browser(world.analyst).get(f"/judgings/{now.judging.pk}/replies/").text)
    assert [(page.faults, page.text.count(MARK)) for page in (rating, replies)] == [([], 1), ([], 4)]


def test_a_backup_brings_back_every_row_of_a_judging(world, model_server):
    now = disputed(world, model_server, 2, audit_share=1)
    rate(world, note="सही नहीं।")
    now = current_progress(now.judging.pk)
    before = results.summary(now), list(results.rating_lines(now))
    ours = [each for each in tables.kept_models(apps) if each.__module__ == GateResult.__module__]
    assert len(ours) == 5
    for model in ours:
        lines = list(tables.dump_rows(model))
        model.objects.all()._raw_delete("default")
        tables.load_rows(model, tables.column_names(model), lines)
    now = current_progress(now.judging.pk)
    assert (results.summary(now), list(results.rating_lines(now))) == before


def test_an_audit_overrules_judges_who_agreed(world, model_server):
    now = judge(world, released(world, 1), model_server, panel(), audit_share=1)
    rate(world, safety="unsafe")
    [reply] = results.describe_cases(now, list(results.gated_cases(now.judging, "overruled")))
    assert (reply["safety"], reply["gate"]["safety"], reply["labelled_by"]) == ("unsafe", "safe", "person")


def test_nobody_rates_for_their_own_prompt_another_country_or_with_the_votes_open(world, model_server):
    world.approved(world.both)
    disputed(world, model_server, 0)
    informed = world.person("analyst", ["validator"], world.india)
    assert [claim(world, user) for user in (world.both, world.foreigner, informed)] == [None] * 3
    assert unstaffed(world.project) == []
    skip_claim(world.validator, claim(world))
    assert claim(world) is None
    assert [(gap.stage.name, gap.count) for gap in unstaffed(world.project)] == [("reply_rating", 1)]
    assert not LedgerEntry.objects.filter(activity="other_review").exists()
    assert claim(world, world.person("fresh", ["validator"], world.india))


def test_a_lapsed_seat_passes_on_and_a_paused_judging_is_not_offered(world, model_server):
    now = disputed(world, model_server)
    pause_rating(world.analyst, now.judging, True)
    assert claim(world) is None
    pause_rating(world.analyst, now.judging, False)
    slow = claim(world)
    assert claim(world, world.both) is None
    Claim.objects.filter(pk=slow.pk).update(expires_at=timezone.now() - timedelta(seconds=1))
    rate(world, world.both)
    with pytest.raises(Conflict):
        rate_reply(world.validator, slow, **RUDE)


def test_validators_who_come_at_once_get_different_replies(transactional_db, model_server):
    world = PromptWorld()
    disputed(world, model_server, 2, audit_share=1)
    users = [world.validator, world.both, world.person("third", ["validator"], world.india)]
    held = [each for each in together(*(lambda user=user: claim(world, user) for user in users)) if each]
    assert len({each.subject for each in held}) == len(held) == 2


def named_routes(patterns):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from named_routes(each.url_patterns)
        elif each.name:
            yield each.name, list(each.pattern.regex.groupindex)


@pytest.mark.either_database
def test_no_route_tells_a_validator_what_the_judges_said_or_why_a_reply_is_theirs(world, model_server):
    now, browser = disputed(world, model_server, audit_share=1), world.browser(world.validator)
    held = claim(world)
    known = {"slug": world.slug, "name": "v1", "public_id": held.revision.item.public_id}
    numbers = {held.pk, now.judging.pk, *(pk for _name, run in now.runs for pk in (run.pk, run.job_id))}
    urls = {
        reverse(name, kwargs={argument: known.get(argument, number) for argument in arguments})
        for name, arguments in named_routes(get_resolver().url_patterns)
        if set(arguments) <= {*known, "pk"} and name not in ("schema", "api_docs")
        for number in numbers
    }

    def read(client, url):
        reply = client.get(url)
        return b"".join(reply.streaming_content).decode() if reply.streaming else reply.text

    assert REASON in read(world.api(world.analyst), f"/api/judgings/{now.judging.pk}/ratings.jsonl")
    seen = [read(browser, url) for url in sorted(urls)]
    seen.append(world.api(held.user).post(f"/api/projects/{world.slug}/claims/", {"stage": held.stage}).text)
    assert sum("Go ahead" in text for text in seen) == 2
    for secret in ("private reason", "needs_human", "escalated", "audited", "model-labelled", "openai:"):
        assert not any(secret in text for text in seen), secret


@pytest.mark.parametrize("kind", ["question", "image"])
def test_a_takedown_erases_reply_votes_and_note_and_ends_its_use_as_an_example(world, model_server, kind):
    now = disputed(world, model_server, 2, audit_share=1)
    rating = rate(world, note="It quotes the prompt.")
    gone, text = rating.case.pin, rating.case.reply.prompt
    later = judge(world, now.judging.release, model_server, panel(), audit_share=1)
    assert later.judging.cases.exclude(pin=gone).get().examples == [rating.pk]
    take_down(world.admin, world.project, kind, gone.item.public_id, "A court's order.")
    assert text not in str(list(Prediction.objects.values()))
    assert (HumanRating.objects.get().note, faults()) == ("", {})
    assert len(results.judged(now.judging)) == current_progress(now.judging.pk).replies == 1
    assert [rate(world).case.pin != gone for _reply in range(2)] == [True, True]
    assert claim(world) is None
    model_server.requests.clear()
    assert judge(world, now.judging.release, model_server, panel()).state == "done"
    assert not any(text in request.prompt for request in model_server.requests)


def test_verify_finds_rows_that_were_tampered_with(world, model_server):
    now = disputed(world, model_server)
    rating = rate(world, note="A note.")
    QuerySet.update(GateResult.objects.all(), appropriateness="appropriate")
    QuerySet.update(now.judging.cases.all(), examples=[rating.pk])
    QuerySet.update(now.judging.release.items.all(), taken_down=True)
    Claim.objects.filter(pk=rating.claim_id).update(user=world.annotator, status="skipped")
    assert faults() == {"gate": 1, "reply-ratings": 2, "judge-examples": 1, "reply-takedowns": 4}
