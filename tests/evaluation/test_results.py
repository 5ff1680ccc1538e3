import csv
import io

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.items.drafts import save_draft
from annotation.items.sending import submit_item
from annotation.models import Event, Item, Reveal
from evaluation import scores
from evaluation.results.files import FILES
from evaluation.runs.starting import hide_run
from evaluation.runs.states import recount
from exports.errata.entries import report_erratum
from review.quality.samples import Design, draw_sample
from tests.evaluation.making import (
    PICTURED,
    WRONG,
    evaluated,
    in_hindi,
    knows,
    number,
    offer,
    picks,
    release_url,
    released,
)
from tests.evaluation.server import says

TEXT = [{"question_type": "history"}] * 4 + [{}] * 12
PAGES = ("", "breakdown/", "language-gap/", "controls/", "compare/", "suspects/")


def wrong_on(test):
    return lambda request: picks(request, WRONG) if test(request) else knows(request)


def strong(request):
    return wrong_on(lambda _: number(request) == 1)(request)


def weak_in_hindi(request):
    return wrong_on(lambda _: number(request) == 1 or (in_hindi(request) and number(request) > 8))(request)


@pytest.fixture
def release(world, model_server):
    """16 text and 2 image questions, with shuffled keys. Both models take question 1's key for wrong."""
    frozen = released(world, [*TEXT, PICTURED, PICTURED], pictures=["a.png"], balance_keys=True)
    evaluated(world, frozen, model_server, "strong", strong, sees_images=True)
    evaluated(world, frozen, model_server, "weak-3b", weak_in_hindi, sees_images=False)
    return frozen


def item(number):
    return Item.objects.get(draft__text__question_en__endswith=f"({number})")


def read(world, release, path, **query):
    reply = world.api(world.analyst).get(release_url(release, path), query)
    assert reply.status_code == 200, reply.content
    return reply.json()


def ranking(world, release, **query):
    return {
        board["modality"]: [
            (row["model"], row["micro"]["right"], row["micro"]["n"]) for row in board["standings"]
        ]
        for board in read(world, release, "results/", **query)["boards"]
    }


def test_results_are_what_the_models_were_made_to_answer(world, release):
    assert ranking(world, release) == {
        "text": [("strong", 30, 32), ("weak-3b", 22, 32)],
        "image": [("strong", 4, 4)],
    }
    assert [run["model_class"] for run in read(world, release, "results/")["runs"]] == ["MLM", "SLM"]
    by_type = read(world, release, "results/breakdown/", by="question_type")
    weak = by_type["rows"][1]
    assert by_type["labels"] == {"history": "History", "rule": "Rule"}
    assert [weak["scores"][name]["right"] for name in by_type["labels"]] == [6, 16]
    assert weak["macro"]["accuracy"] == pytest.approx((6 / 8 + 16 / 24) / 2)
    gap = read(world, release, "results/language-gap/")["results"][1]
    assert (gap["model"], gap["overall"]["gap"]["difference"]) == ("weak-3b", 0.5)
    assert gap["by_language"]["hi"]["agreement"] == 0.5
    tests = read(world, release, "results/comparison/", first="strong", second="weak-3b")
    # Eight items differ, all one way.
    assert (tests["text"]["p_value"], tests["image"]) == (pytest.approx(2 / 2**8), None)
    run = release.runs.get(label="weak-3b")
    mistakes = world.api(world.admin).get(f"/api/runs/{run.pk}/predictions/", {"language": "en"}).json()
    assert [row["id"] for row in mistakes["results"]] == [item(1).public_id]


@pytest.mark.either_database
def test_every_file_can_be_downloaded_and_nonsense_is_refused(world, release):
    api, marks = (
        world.api(world.analyst),
        {"csv": b"strong", "tex": b"strong", "svg": b"<svg", "pdf": b"%PDF"},
    )
    for file in FILES:
        reply = api.get(release_url(release, f"results/files/{file}"), {"by": "question_type"})
        assert marks[file[-3:]] in reply.content and "attachment" in reply["Content-Disposition"]
    table = api.get(release_url(release, "results/files/table.csv")).content.decode("utf-8-sig")
    assert [row["Hindi accuracy"] for row in csv.DictReader(io.StringIO(table))] == ["0.9375", "0.4375"]
    for query in ({"by": "model"}, {"modality": "sound"}):
        assert api.get(release_url(release, "results/breakdown/"), query).status_code == 400
    for path in PAGES:
        nonsense = dict.fromkeys(("by", "first", "page", "errata"), "<i>")
        assert world.browser(world.admin).get(f"/p/dance/results/v1/{path}", nonsense).status_code == 200


def test_errata_rescore_without_asking_again(world, release, model_server):
    asked = len(model_server.requests)
    before = ranking(world, release, errata="true")
    report_erratum(world.analyst, release, item(1).public_id, ["wrong-key"])
    world.review("revise", defects=["wrong-key"])
    report_erratum(world.analyst, release, item(16).public_id, ["bad-translation"])
    world.review("revise")
    assert ranking(world, release, errata="true")["text"] == [("strong", 28, 28), ("weak-3b", 21, 28)]
    submit_item(world.admin, save_draft(world.admin, item(1), {"answer_index": 3}))
    world.review()
    assert ranking(world, release, errata="true")["text"] == [("strong", 30, 30), ("weak-3b", 23, 30)]
    assert ranking(world, release) == ranking(world, release, errata="false") == before
    assert len(model_server.requests) == asked


def test_scores_are_worked_out_once_until_a_run_changes(world, release, monkeypatch):
    before, calls, real = ranking(world, release), [], scores.leaderboards
    monkeypatch.setattr(
        scores, "leaderboards", lambda answers: calls.extend(answers and [1]) or real(answers)
    )
    assert ranking(world, release) == before and not calls
    hide_run(world.admin, release.runs.get(label="strong"), True)
    assert ranking(world, release) == {"text": [("weak-3b", 22, 32)]}


def test_results_do_not_need_the_cache(world, release, monkeypatch):
    def down(*arguments):
        raise ConnectionError

    monkeypatch.setattr(cache, "get", down)
    monkeypatch.setattr(cache, "set", down)
    assert ranking(world, release)["image"] == [("strong", 4, 4)]


def test_controls_show_a_model_that_always_says_a_and_low_letter_mass_is_flagged(world, model_server):
    release, reply = released(world), says("A", logprobs={"A": -0.1})
    evaluated(world, release, model_server, respond=lambda _: reply, controls=["rotate", "hide-question"])
    [found] = read(world, release, "results/controls/")["results"]
    assert (found["position"]["picked"], found["position"]["consistent"]) == ([1, 0, 0, 0], 0)
    assert found["hidden"]["no-question"]["score"]["n"] == 8
    page = world.browser(world.admin).get
    assert "Low letter mass" not in page("/p/dance/results/v1/").text
    # A server's text is parsed instead, so only a local model stores such a prediction.
    run = release.runs.get()
    doubtful = run.predictions.first()
    doubtful.pk, doubtful.variant, doubtful.letter_mass = None, "no-image", 0.01
    run.predictions.bulk_create([doubtful])
    recount(run)
    assert "Low letter mass on 1" in page("/p/dance/results/v1/").text


def test_an_item_that_able_models_doubt_is_reopened_by_a_person_and_keeps_its_key(world, release):
    [suspect] = read(world, release, "suspects/")["results"]
    doubted, record = item(1), suspect["record"]
    assert (suspect["item"], doubted.state) == (doubted.public_id, "approved")
    assert record["options_en"][suspect["signals"][0]["option"]] == "Damaru"
    assert Reveal.objects.filter(user=world.analyst, item=doubted).exists()
    api = world.api(world.analyst)
    for _twice in range(2):
        reply = api.post(release_url(release, f"suspects/{doubted.public_id}/reopen/"))
        assert reply.json()["state"] == "in_review"
    assert read(world, release, "suspects/")["count"] == 0
    assert read(world, release, "suspects/", decided="true")["results"][0]["decision"] == "reopened"
    [event] = doubted.events.filter(verb="reopened")
    assert "Models agree" in event.data["note"] and "Damaru" not in event.data["note"]
    assert world.claim().revision == doubted.revision
    assert api.post(release_url(release, f"suspects/{item(2).public_id}/reopen/")).status_code == 409


def test_one_model_run_twice_casts_no_doubt_alone(world, model_server):
    release = released(world, TEXT)
    for modality in ("", "text"):
        evaluated(world, release, model_server, "strong", strong, modality=modality, languages=["en"])
    assert read(world, release, "suspects/")["count"] == 0


def test_a_model_s_runs_in_each_language_are_heard_together(world, model_server):
    release, flips = released(world, TEXT), wrong_on(lambda each: number(each) == 2 and in_hindi(each))
    evaluated(world, release, model_server, "whole", flips)
    for language in ("en", "native"):
        evaluated(world, release, model_server, "halves", flips, languages=[language])
    [suspect] = read(world, release, "suspects/")["results"]
    assert suspect["item"] == item(2).public_id
    [signal] = suspect["signals"]
    assert (signal["reason"], signal["language"], len(signal["models"])) == ("language-flip", "hi", 2)


def test_a_dismissed_doubt_leaves_the_list_until_there_is_a_new_reason(world, release, model_server):
    def listed():
        lists = (read(world, release, "suspects/", decided=decided) for decided in ("false", "true"))
        return [[row["decision"] for row in each["results"] if row["item"] == doubted] for each in lists]

    doubted, api, before = item(1).public_id, world.api(world.analyst), ranking(world, release)
    url = release_url(release, f"suspects/{doubted}/dismissal/")
    assert [api.put(url).status_code for _twice in range(2)] == [204, 204]
    assert listed() == [[], ["dismissed"]] and ranking(world, release) == before
    assert (item(1).state, Event.objects.filter(verb="doubt_dismissed").count()) == ("approved", 1)
    api.delete(url)
    assert listed() == [[None], []]
    world.browser(world.analyst).post(f"/p/dance/results/v1/suspects/{doubted}/dismiss/")
    assert listed() == [[], ["dismissed"]]
    for name in ("strong", "weak-3b"):
        scope = {"controls": ["hide-question"], "modality": "text", "languages": ["en"]}
        evaluated(world, release, model_server, name, wrong_on(lambda each: number(each) == 1), **scope)
    assert listed() == [[None], []]


def test_scores_on_other_questions_say_so_on_the_page_and_in_files(world, model_server):
    release = released(world)
    for language in ("en", "native"):
        evaluated(world, release, model_server, language, languages=[language])
    [board] = read(world, release, "results/")["boards"]
    assert [row["micro"]["n"] for row in board["standings"]] == [4, 4] and board["uneven"]
    evaluated(world, release, model_server, "trial", limit=1)
    evaluated(world, release, model_server, "capped", cap=3)
    names = {"en [en only]", "native [native only]", "trial [limited to 1 question]", "capped [incomplete]"}
    for file in ("leaderboard.csv", "table.csv"):
        table = world.api(world.admin).get(release_url(release, f"results/files/{file}")).content
        assert {row["Model"] for row in csv.DictReader(io.StringIO(table.decode("utf-8-sig")))} == names
    for path in ("", "breakdown/"):
        assert "Limited to 1 question" in world.browser(world.admin).get(f"/p/dance/results/v1/{path}").text


def test_a_licence_that_items_share_does_not_make_them_one_source(world, model_server):
    terms, passage = {"licence": "CC0-1.0", "credit": "A data set"}, {"passage": "Dancers tie on ghungroo."}
    release = released(world, [{"source": terms}] * 6 + [{"source": terms | passage}] * 3)
    evaluated(world, release, model_server, languages=["en"])
    score = read(world, release, "results/")["boards"][0]["standings"][0]["micro"]
    assert (score["n"], score["clusters"]) == (9, 7) and score["low"] > 0.4


def test_a_release_without_answers_says_how_to_get_some(world, model_server):
    released(world, 1)
    page = world.browser(world.analyst).get
    assert "nrityam endpoints add" in page("/p/dance/results/v1/").text
    offer(model_server)
    assert "Choose models" in page("/p/dance/results/v1/").text


def test_an_analyst_with_an_open_spot_check_gets_no_prediction_and_no_score(world, release):
    run = release.runs.first()
    urls = [
        *(f"/p/dance/results/v1/{path}" for path in PAGES),
        *(
            release_url(release, f"results/{path}")
            for path in ("", "breakdown/", "language-gap/", "controls/")
        ),
        release_url(release, "results/comparison/?first=strong&second=weak-3b"),
        *(release_url(release, path) for path in ("suspects/", "results/files/table.csv")),
        *(f"/api/runs/{run.pk}/{path}" for path in ("predictions/", "predictions.jsonl", "results.json")),
        f"/runs/{run.pk}/mistakes/",
    ]
    analyst = world.browser(world.analyst)
    assert {url: analyst.get(url).status_code for url in urls} == dict.fromkeys(urls, 200)
    draw_sample(world.admin, world.project, Design(size=18))
    assert {url: analyst.get(url).status_code for url in urls} == dict.fromkeys(urls, 403)
    assert analyst.post(release_url(release, f"suspects/{item(1).public_id}/reopen/")).status_code == 403
    assert analyst.get("/p/dance/results/", follow=True).status_code == 200


def test_the_mistakes_page_makes_as_many_queries_for_thirty_as_for_one(world, release):
    run, browser, counts = release.runs.get(label="strong"), world.browser(world.admin), []
    for query in ({"language": "en"}, {"show": "all"}):
        with CaptureQueriesContext(connection) as queries:
            assert "Ghungroo" in browser.get(f"/runs/{run.pk}/mistakes/", query).text
        counts.append(len(queries))
    # Only a full page needs its rows counted.
    assert counts[0] + 1 == counts[1]
