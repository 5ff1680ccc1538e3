"""From choosing models to reopening a question that they doubt, and a rater's answer."""

import json

from playwright.sync_api import expect

from tests.browser.studio import ADMIN, check_screen
from tests.evaluation.making import WRONG, in_hindi, knows, number, picks
from tests.evaluation.server import ModelServer
from tests.world import question


def respond(request):
    weak = request.body["model"] == "weak-3b" and in_hindi(request) and number(request) > 8
    return picks(request, WRONG) if weak or number(request) == 1 else knows(request)


def test_models_and_a_rater_answer_a_release_and_a_doubted_question_goes_back(studio, tmp_path):
    site, project = studio.site, ("--project", studio.slug)
    types = ("history", "rule", "scenario")
    rows = (question(n, question_type=types[n % 3]) for n in range(1, 17))
    (items := tmp_path / "items.jsonl").write_text("\n".join(map(json.dumps, rows)))
    site.run("import_items", items, *project, "--author", ADMIN, "--locale", "IN-hi", "--state", "approved")
    studio.api(ADMIN, "releases/", {"name": "v1"})
    page = studio.open(ADMIN, "results/")

    def tab(name):
        page.get_by_role("navigation", name="Results").get_by_role("link", name=name).click()

    check_screen(page, "no-results")
    with ModelServer() as server:
        server.respond = respond
        for name in ("strong", "weak-3b"):
            model = ("--model", f"openai:{name}", "--base-url", server.base_url("openai"), "--shards", 1)
            site.run("endpoints", "add", name, *model, *project)
        page.get_by_role("link", name="Run models").click()
        for label in ("strong", "weak-3b", "Rotate the options", "Hide the question"):
            page.get_by_label(label).check()
        page.get_by_role("button", name="Count the requests").click()
        expect(page.get_by_text("160 requests")).to_have_count(2)
        check_screen(page, "new-run")
        page.get_by_role("button", name="Start").click()
        expect(page.locator(".run-done")).to_have_count(2, timeout=120_000)
        assert len(server.requests) == 320
    page.get_by_role("link", name="strong").click()
    check_screen(page, "run")

    tab("Raters")
    page.get_by_role("button", name="Draw it").click()
    rater = studio.open(next(name for name, login in site.logins.items() if login["role"] == "rater"))
    rater.get_by_role("button", name="Answer the next question").click()
    rater.get_by_role("radio", name="Ghungroo").check()
    rater.get_by_role("button", name="Confirm my answer").click()
    expect(rater.get_by_text("Your answer is stored.")).to_be_visible()
    expect(rater.get_by_role("radio", name="Ghungroo")).not_to_be_checked()
    check_screen(rater, "rater")
    page.reload()
    expect(page.get_by_text("1 of 16 answers")).to_be_visible()
    check_screen(page, "raters")

    for name, text in {
        "Language gap": "+50.0",
        "Compare": "strong is better.",
        "Controls": "Without the question",
        "Leaderboard": "Human raters",
    }.items():
        tab(name)
        expect(page.get_by_text(text).first).to_be_visible()
        check_screen(page, name.lower().replace(" ", "-"))
    page.get_by_role("link", name="strong").click()
    expect(page.get_by_text("Chosen instead")).to_have_count(2)
    check_screen(page, "mistakes")
    page.goto(studio.url("results/v1/breakdown/?by=question_type"))
    check_screen(page, "breakdown")
    tab("Doubted questions")
    check_screen(page, "doubted")
    page.get_by_role("button", name="Reopen for review").first.click()
    expect(page.get_by_text("The question is back in review.")).to_be_visible()
    page.get_by_role("button", name="Dismiss the doubt").first.click()
    page.get_by_role("link", name="Decided · 2").click()
    expect(page.get_by_role("button", name="Put it back on the list")).to_have_count(2)
    check_screen(page, "decided")


def test_answers_made_elsewhere_are_checked_stored_and_marked(studio, tmp_path):
    (items := tmp_path / "items.jsonl").write_text(
        "\n".join(json.dumps(question(n, id=f"q{n}")) for n in range(4))
    )
    where = ("--project", studio.slug, "--author", ADMIN, "--locale", "IN-hi", "--state", "approved")
    studio.site.run("import_items", items, *where)
    studio.api(ADMIN, "releases/", {"name": "v1"})
    rows = [f"{model},q{n},B" for model in ("big-lab/model-70b-instruct", "نموذج") for n in (0, 1, 2, 2, 9)]
    (answers := tmp_path / "answers.csv").write_text("\n".join(["model,external_id,choice", *rows]))
    page = studio.open(ADMIN, "results/")
    page.get_by_role("link", name="Import answers made elsewhere").click()
    check_screen(page, "upload-answers")
    for file, said in {items: "An answer needs a “choice”", answers: "Nothing has been stored yet."}.items():
        page.goto(studio.url("results/v1/import/"))
        page.get_by_label("Files").set_input_files(file)
        page.get_by_role("button", name="Check the answers").click()
        expect(page.get_by_text(said)).to_be_visible()
    expect(page.get_by_text("3 of 4")).to_have_count(2)
    expect(page.get_by_text("2 lines name no question")).to_be_visible()
    check_screen(page, "checked-answers")
    page.get_by_role("button", name="Store these answers").click()
    page.get_by_role("link", name="See the results").click()
    expect(page.get_by_text("External; 1 answer missing")).to_have_count(2)
    check_screen(page, "external-leaderboard")


def test_baselines_fill_the_results_and_twelve_languages_fit_a_laptop(studio, tmp_path):
    places = [
        "BR-pt",
        "CN-zh",
        "EG-ar",
        "ET-am",
        "FR-fr",
        "DE-de",
        "IN-hi",
        "ID-id",
        "JP-ja",
        "NZ-mi",
        "LK-si",
        "TH-th",
    ]
    rows = (question(n, country=place[:2], language=place[3:]) for n, place in enumerate(places * 2))
    (items := tmp_path / "items.jsonl").write_text("\n".join(map(json.dumps, rows)))
    studio.site.run("import_items", items, "--project", studio.slug, "--author", ADMIN, "--state", "approved")
    studio.api(ADMIN, "releases/", {"name": "v1"})
    page = studio.open(ADMIN, "results/")
    check_screen(page, "first-steps")
    page.get_by_role("button", name="Run the baselines").click()
    expect(page.locator(".run-done")).to_have_count(4, timeout=120_000)
    page.goto(studio.url("results/v1/breakdown/?by=language"))
    check_screen(page, "twelve-languages")
    page.set_viewport_size({"width": 1280, "height": 800})
    expect(page.get_by_role("columnheader")).to_have_count(16)
    assert page.locator(".sideways").evaluate("table => table.scrollWidth - table.clientWidth") == 0
    studio.api(ADMIN, "releases/v1/baselines/", {"size": 5, "raters": 9})
    page.goto(studio.url("results/v1/raters/"))
    expect(page.get_by_text("cannot finish this sample")).to_be_visible()
    check_screen(page, "raters-too-few")
    page.goto(studio.url("results/v1/new-run/"))
    check_screen(page, "baselines-only")
    page.goto(studio.url("results/v1/"))
    check_screen(page, "baselines-ranked")
