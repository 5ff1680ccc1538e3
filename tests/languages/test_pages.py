"""Every page of the route matrix, in every language."""

import re

import pytest
from django.urls import get_resolver, reverse

from annotation.core import catalogues
from nrityam.localisation.english import serves_english
from tests.languages import pseudo
from tests.languages.reading import english_on, reader, words
from tests.matrix.scene import CSV, LOGGED_OUT, Scene
from tests.matrix.test_routes import ROUTES, patterns, undone

pytestmark = pytest.mark.either_database

READERS = ("author", "validator", "rater", "lead", LOGGED_OUT)
VIEWS = {pattern.name: pattern.callback for pattern in patterns(get_resolver())}
PAGES = [route for route in ROUTES if not route.name.startswith("api_") and route.name != "schema"]
TRANSLATED = [route for route in PAGES if not serves_english(route.name, VIEWS[route.name])]
# None of these is a page.
ENGLISH_FOR_ALL = "healthz image import_template import_workbook release_file team_table"
ENGLISH_FOR_ADMINS_AND_ANALYSTS = """
amend ask_translations audit_log audit_results audit_scores audit_table audit_tags axes axes_row baselines
breakdown bulk_change bulk_change_outcome close_audit close_baseline compare_languages compare_models
compare_releases controls criteria criteria_row dismiss_suspect edit_guidelines end_hidden_test end_rate
end_translation_rule export_file exports gold grading import_drafts import_list import_list_outcome
import_people import_predictions imported_predictions jobs judged_replies judging judging_ratings_file
judging_results_file judging_table_file judgings language_gap leaderboard locales locales_row machine_drafts
machine_drafts_outcome make_gold merge_term mistakes new_judging new_project new_release new_run new_sample
onboarding_plan open_audit payout period periods predictions_file public_rows publish_release rates
rebuild_release reopen_suspect results results_archive results_downloads results_file retire_gold retry_job
reversal run run_results_file runs sample samples second_step settings shortcuts suspects takedowns terms
terms_row verdict_table withdraw_erratum
"""
NUMBERS_FOR_THE_BROWSER = re.compile(r' (?:c?[xy][12]?|width|height|points|value|max|min|step)="[-\d., %]+"')


@pytest.fixture(scope="module")
def shared_scene(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), undone():
        yield Scene()


@pytest.fixture
def scene(shared_scene, db):
    return shared_scene


def readers_of(route):
    """Its plainest reader, and those who are shown more."""
    plainest = next(who for who in (LOGGED_OUT, *READERS, "analyst", "admin") if who in route.allowed)
    # Admins read these two in English.
    shown_more = {"lead"} if route.name in ("release", "releases") else {"lead", "admin"}
    return list(dict.fromkeys([plainest, *sorted(route.allowed & shown_more)]))


def test_these_pages_stay_english():
    english = [route for route in PAGES if route not in TRANSLATED]
    met = {route.name for route in english if route.allowed & set(READERS)}
    assert sorted(met) == ENGLISH_FOR_ALL.split()
    assert sorted({route.name for route in english} - met) == ENGLISH_FOR_ADMINS_AND_ANALYSTS.split()


@pytest.mark.parametrize(
    "route",
    {each.name: each for each in TRANSLATED if "GET" in each.methods}.values(),
    ids=lambda each: each.name,
)
def test_a_page_shows_no_english_and_opens_in_every_language(scene, route):
    url, query = reverse(route.name, args=route.arguments(scene)), route.body(scene)
    first, *others = (reader(scene.people.get(who)) for who in readers_of(route))
    shown = english_on(*(page(url, pseudo.TAG, query) for page in (first, *others)))
    # The import page shows a file's own cells.
    assert shown - words(CSV.decode() if route.name == "import" else "") == set()
    real = (first(url, tag, query) for tag in catalogues.offered() if tag not in ("en", pseudo.TAG))
    # Django would write 0.5 as 0,5 in some.
    assert len({str(NUMBERS_FOR_THE_BROWSER.findall(page)) for page in real}) == 1
