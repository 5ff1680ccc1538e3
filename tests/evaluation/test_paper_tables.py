import csv
import io
import zipfile

import pytest

from evaluation import scores
from evaluation.runs.starting import hide_run
from evaluation.scores import Score, Table, to_latex
from tests.evaluation.making import WRONG, evaluated, in_hindi, knows, number, picks, release_url, released
from tests.exports.making import finish_jobs

HISTORY = {"question_type": "history", "origin": "original", "origin_en": "machine_translation"}
RULE = {"origin": "human_translation", "origin_en": "original", "tags": {"origin": "temple"}}


def fails_history_in_hindi(request):
    return picks(request, WRONG) if in_hindi(request) and number(request) <= 3 else knows(request)


@pytest.fixture
def release(world, model_server):
    frozen = released(world, [HISTORY] * 4 + [RULE] * 2)
    evaluated(world, frozen, model_server, "m", fails_history_in_hindi, controls=["rotate", "hide-question"])
    return frozen


def get(world, release, path, **query):
    return world.api(world.analyst).get(release_url(release, f"results/{path}"), query)


def counts(world, release, **query):
    rows = get(world, release, "breakdown/", **query).json()["rows"]
    return {(row["group"], v): (s["right"], s["n"]) for row in rows for v, s in row["scores"].items()}


def table(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_answers_are_crossed_filtered_and_filed_by_the_text_that_was_asked(world, release):
    crossed = {"by": "question_type", "within": "language"}
    assert counts(world, release, **crossed) == {
        ("en", "history"): (4, 4),
        ("en", "rule"): (2, 2),
        ("hi", "history"): (1, 4),
        ("hi", "rule"): (2, 2),
    }
    assert counts(world, release, by="origin") == {
        (None, "original"): (3, 6),
        (None, "human_translation"): (2, 2),
        (None, "machine_translation"): (4, 4),
    }
    assert counts(world, release, by="locale") == {(None, "IN-hi"): (9, 12)}
    assert counts(world, release, by="tags.origin") == {(None, ""): (5, 8), (None, "temple"): (4, 4)}
    only = ["language:hi", "origin:original", "origin:machine_translation"]
    assert counts(world, release, by="locale", only=only) == {(None, "IN-hi"): (1, 4)}
    rows = table(get(world, release, "files/table.csv", **crossed).content)
    assert [(row["Language"], row["History accuracy"]) for row in rows] == [
        ("English", "1.0"),
        ("Hindi", "0.25"),
    ]
    figure = get(world, release, "files/heat.svg", **crossed, only="language:hi").content.decode()
    assert "Hindi: m" in figure and "(Language: Hindi)" in figure and "English" not in figure
    page = f"/p/{world.project.slug}/results/v1/breakdown/"
    browser = world.api(world.analyst)
    browser.force_login(world.analyst)
    links = browser.get(page, crossed | {"only": ["", "language:hi"]}).content.decode()
    assert "only=language%3Ahi&amp;within=language" in links
    for query in ({"within": "language"}, {"within": "no"}, {"only": "language:xx"}, {"only": "hi"}):
        assert list(query) == list(get(world, release, "breakdown/", **query).json()), query
        assert browser.get(page, query).status_code == 200


def test_one_zip_holds_what_the_pages_offer_and_is_never_stale(world, release, monkeypatch):
    # Drawing has tests of its own, and takes a second for every few figures.
    for name in ("heat_table", "bar_chart"):
        monkeypatch.setattr(scores, name, lambda table, format: table.title.encode())
    assert get(world, release, "archive/").status_code == 409
    assert world.api(world.analyst).post(release_url(release, "results/archive/")).status_code == 202
    finish_jobs(world)
    archive = zipfile.ZipFile(io.BytesIO(get(world, release, "archive/").getvalue()))
    crossed = get(world, release, "files/table.tex", by="question_type", within="language").content
    assert archive.read("tables/text-question_type-within-language-table.tex") == crossed
    assert archive.read("figures/text-origin-bars.pdf") == b"Text items by origin of translation"
    assert table(archive.read("tables/text-leaderboard.csv"))[0]["Micro accuracy"] == "0.75"
    gap = table(archive.read("tables/text-language-gap.csv"))[0]
    assert (gap["English"], gap["Native"], gap["Gap"]) == ("1.0", "0.5", "0.5")
    assert b"$100.0$ & $50.0$ & $50.0$" in archive.read("tables/text-language-gap.tex")
    assert [row["Position"] for row in table(archive.read("tables/text-positions.csv"))] == [*"ABCD"]
    assert table(archive.read("tables/text-controls.csv"))[0]["Control"] == "Without the question"
    assert release.sha256.encode() in archive.read("README.txt")
    hide_run(world.admin, release.runs.get(), True)
    assert get(world, release, "archive/").status_code == 409


def test_a_latex_table_that_would_pass_the_end_of_a_page_comes_in_parts():
    rows = [[f"model {n}", Score(10, 5, 0, 0, 0, 0, 0.5, 0.2, 0.8)] for n in range(50)]
    parts = to_latex(Table("Type within language", ["Model", "Rule"], rows)).split(r"\begin{table}")[1:]
    assert [part.count("\nmodel ") for part in parts] == [22, 22, 6]
    assert ["Continued." in part for part in parts] == [False, True, True]
    assert all("Model & Rule" in part for part in parts)
