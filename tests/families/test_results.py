"""A family is asked once in each language, and scored as one question."""

import io
import json
import zipfile
from collections import Counter
from dataclasses import replace

import pytest
from django.core.management import call_command
from statsmodels.stats.contingency_tables import mcnemar

from annotation.core.records import Wording
from annotation.models import Role
from evaluation.baseline.samples import draw_baseline
from evaluation.protocol import Outcome
from evaluation.runs.scope import clean_scope, pinned
from evaluation.scores import Answer, accuracy, language_gap
from evaluation.scores.languages import LanguageGrid
from exports.releases.freezing import freeze_release
from tests.evaluation.items import DANCES, record
from tests.evaluation.making import release_url
from tests.exports.making import finish_jobs, imported, records
from tests.translating import translation


def answers(*questions):
    """Each question is like "2 0 - ?": options in English, Hindi, French and Tamil, unasked, or unparsed."""
    rows = []
    for number, said in enumerate(questions):
        for language, option in zip(("en", "hi", "fr", "ta"), said.split(), strict=True):
            item = record(number)
            if language in ("fr", "ta"):
                own = {"native": Wording("?", DANCES), "english": Wording(), "language": language}
                item = replace(item, id=f"{number}{language}", original_id=item.id, **own)
            if option != "-":
                read = (Outcome.UNPARSED, None) if option == "?" else (Outcome.ANSWERED, int(option))
                rows.append(Answer("m", item, language, *read))
    return rows


def test_two_languages_are_compared_on_what_they_share_by_mcnemars_test():
    rows = answers(*["2 2 2 0"] * 7, "2 2 1 2", "2 2 2 2", "0 0 0 0", "2 2 ? ?", "2 2 2 -", "2 - - -")
    pair = LanguageGrid(rows).pair("fr", "ta")
    assert (pair.test.n, pair.test.first, pair.test.second, pair.agreement.value) == (
        11,
        8 / 11,
        2 / 11,
        2 / 11,
    )
    assert pair.test.p_value == pytest.approx(mcnemar([[1, 7], [1, 2]]).pvalue)
    assert LanguageGrid(rows).pair("ta", "fr").test.low == pytest.approx(-pair.test.high)
    assert LanguageGrid(answers("2 2 2 -", "2 2 - 2")).pair("fr", "ta") is None


def test_consistency_counts_each_question_once_over_its_own_languages():
    rows = answers("2 2 2 2", "0 0 0 -", "2 2 2 1", "? ? - -", "2 - - -")
    found = LanguageGrid(rows).consistency()
    assert (found.n, found.fewest, found.most) == (4, 2, 4)
    assert (found.same_in_all.value, found.right_in_all.value) == (2 / 4, 1 / 4)
    assert found.pairs_agreeing.value == (1 + 1 + 3 / 6 + 0) / 4
    assert LanguageGrid(answers("2 - - -")).consistency() is LanguageGrid([]).consistency() is None


def test_more_languages_add_no_cluster_and_no_english_answer():
    rows = answers(*["2 2 2 2", "0 0 0 0"] * 10)
    whole, english = accuracy(rows), accuracy(each for each in rows if each.language == "en")
    assert (whole.n, whole.clusters) == (80, 20)
    assert whole.low <= english.low and whole.high >= english.high
    gap = language_gap(answers("2 2 0 0", "0 2 - -")).gap
    assert (gap.n, gap.first, gap.second) == (2, 1 / 2, pytest.approx((1 / 3 + 1) / 2))


@pytest.fixture
def release(world):
    """Six questions in Hindi, English and French, of which four are in Arabic too."""
    french = world.add_locale("", "fr")
    stems = ("Who", "Why", "When", "Where", "How", "Whose")
    rows = [{"question": f"{stem * 9}?", "question_en": f"{stem * 7}? ({stem})"} for stem in stems]
    for number, original in enumerate(imported(world, rows)):
        for locale in [french, world.egypt][: 1 + (number < 4)]:
            words = [f"{locale.language}{number}{option}" for option in "wxyz"]
            translation(world, original, locale, question=f"{words[0] * 9}?", options=words)
    return freeze_release(world.admin, world.project, "v1", balance_keys=True, dev_percent=50)


def test_a_run_asks_each_wording_once_and_a_limit_takes_whole_families(release):
    def asked(**choices):
        scope = clean_scope(release, **choices)
        return scope.questions(scope.choose(pinned(release), images=False))

    assert Counter(each.language for each in asked()) == {"en": 6, "hi": 6, "fr": 6, "ar": 4}
    assert Counter(each.language for each in asked(languages=["en", "fr"], limit=2)) == {"en": 2, "fr": 2}
    for question in asked(languages=["fr"], shots=2):
        assert question.prompt.count("?") == 3 and question.prompt.count(question.stem) == 1


def test_raters_get_a_question_once_in_a_language_that_one_of_them_was_added_for(world, release):
    world.person("rater", [Role.RATER], world.egypt)
    drawn = draw_baseline(world.admin, release, size=6).items.all()
    assert len({each.pin.item.family_id for each in drawn}) == 6
    assert Counter(each.pin.item.locale.language for each in drawn) == {"ar": 4, "hi": 2}


def test_imported_answers_reach_the_page_the_api_and_the_download(world, release, client, tmp_path):
    # Every line names the original, and the model is wrong in Arabic alone.
    lines = [
        {"id": line.get("original_id", line["id"]), "language": language, "model": "m"}
        | {"choice": "ABCD"[line["answer_index"] - (language == "ar")]}
        for line in records(release)
        for language in [line["language"], "en"]
    ]
    (tmp_path / "m.jsonl").write_text("\n".join(map(json.dumps, lines)))
    call_command("import_predictions", tmp_path / "m.jsonl", project="dance", release="v1")
    client.force_login(world.admin)

    def get(path):
        return client.get(release_url(release, f"results/{path}")).json()

    score = get("")["boards"][0]["standings"][0]["micro"]
    assert (score["n"], score["right"], score["clusters"]) == (22, 18, 6)
    (gaps,) = get("language-gap/")["results"]
    assert {code: each["gap"]["n"] for code, each in gaps["by_language"].items()} == {
        "ar": 4,
        "fr": 6,
        "hi": 6,
    }
    (found,) = get("languages/")["results"]
    assert len(found["pairs"]) == 6 and found["consistency"]["right_in_all"]["value"] == 2 / 6
    (pair,) = get("languages/?first=fr&second=ar")["results"][0]["pairs"]
    assert (pair["test"]["n"], pair["test"]["difference"]) == (4, 1)
    assert client.get(release_url(release, "results/languages/?first=fr&second=de")).status_code == 400
    page = client.get("/p/dance/results/v1/languages/?first=fr&second=ar").text
    assert all(text in page for text in ("French against Arabic", "+100.0", "India", "Where n differs"))
    summary = client.get(f"/api/runs/{release.runs.get().pk}/results.json").json()
    assert len(summary["modalities"]["text"]["languages"]["pairs"]) == 6

    client.post(release_url(release, "results/archive/"))
    finish_jobs(world)
    packed = zipfile.ZipFile(io.BytesIO(client.get(release_url(release, "results/archive/")).getvalue()))
    assert b"m [external],Arabic,French,0.0,1.0,-1.0" in packed.read("tables/text-language-pairs.csv")
    assert {"tables/text-consistency.tex", "figures/text-language-within-country-heat.svg"} <= {
        *packed.namelist()
    }
