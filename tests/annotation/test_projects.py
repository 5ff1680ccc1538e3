from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404
from django.utils import timezone
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema

from annotation.models import AccessLink, ApiToken, Term
from annotation.pages.display import markdown
from annotation.people import accounts, team
from annotation.projects import configuration
from annotation.projects.terms import Vocabulary
from nrityam.presets import start_project
from tests.world import World, together

API = "/api/projects/dance"


def test_the_preset_spreads_the_paper_s_targets_over_twelve_countries(world):
    project = start_project(world.admin, "nrityam", slug="paper", name="Paper")
    locales = list(project.locales.all())
    assert (len(locales), sum(at.text_target for at in locales), sum(at.image_target for at in locales)) == (
        12,
        5110,
        4150,
    )
    assert [at.code for at in locales if at.direction == "rtl"] == ["EG-ar"]
    assert all(10 <= rate.amount <= 50 for rate in project.rates.filter(activity="authoring"))


def test_a_project_on_another_subject_has_its_own_tags_and_option_count(world):
    client = world.api(world.admin)
    assert (
        client.post("/api/projects/", {"slug": "food", "name": "Food", "option_count": 3}).status_code == 201
    )
    client.post("/api/projects/food/locales/", {"country": "GB", "language": "en"})
    client.post("/api/projects/food/axes/", {"code": "dish", "label": "Dish", "open": True})
    body = {
        "question": "What is in haggis?",
        "options": ["Oats", "Rice", "Figs"],
        "answer": "A",
        "tags": {"dish": "Haggis"},
    }
    item = client.post("/api/projects/food/items/", body).json()
    sent = client.post(f"/api/items/{item['id']}/submit/").json()
    assert (sent["state"], sent["question_en"], sent["tags"]) == ("in_review", body["question"], body["tags"])


@pytest.mark.parametrize(
    ("table", "body", "field"),
    [
        ("locales", {"country": "XQ", "language": "hi"}, "country"),
        ("locales", {"country": "IN", "language": "Hindi"}, "language"),
        ("locales", {"country": "IN", "language": "hi"}, "non_field_errors"),
        ("axes", {"code": "two words", "label": "A"}, "code"),
        ("terms", {"axis": "difficulty", "code": "easy", "label": "A"}, "non_field_errors"),
        ("terms", {"axis": "nothing", "code": "a", "label": "A"}, "axis"),
        ("members", {"username": "new", "role": "validator"}, "locale"),
        ("members", {"username": "two words", "role": "admin"}, "username"),
        ("members", {"username": "dance-analyst", "role": "analyst"}, "role"),
    ],
)
def test_a_bad_setting_is_a_400_that_names_the_field(world, table, body, field):
    response = world.api(world.admin).post(f"{API}/{table}/", body)
    assert (response.status_code, list(response.json())) == (400, [field])


def test_what_items_refer_to_cannot_change_but_a_term_can_retire(world):
    item = world.submitted()
    client = world.api(world.admin)
    term = f"{API}/terms/{world.project.axes.get(code='question_type').terms.get(code='rule').pk}/"
    assert client.patch(term, {"code": "law"}).status_code == 400
    assert client.patch(f"{API}/", {"option_count": 5}).status_code == 400
    assert client.patch(term, {"retired": True}).status_code == 200
    assert client.get(f"/api/items/{item}/").json()["question_type"] == "rule"
    with pytest.raises(ValidationError, match="history"):
        world.draft()


def test_a_new_person_has_no_password_until_they_use_their_link_once(world):
    membership, secret = team.add_member(world.admin, world.project, username="New", role="rater")
    assert not membership.user.has_usable_password()
    assert accounts.use_link(secret, "a long new phrase").check_password("a long new phrase")
    with pytest.raises(Http404):
        accounts.use_link(secret, "another long phrase")


def test_a_link_expires(world):
    secret = accounts.issue_link(world.rater)
    AccessLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    with pytest.raises(Http404):
        accounts.use_link(secret, "a long new phrase")


def test_the_first_admin_s_link_makes_one_admin_however_many_race_for_it(transactional_db):
    secret = accounts.issue_link(None)
    results = together(
        *(lambda n=n: accounts.use_link(secret, "a long new phrase", username=f"a{n}") for n in range(4))
    )
    assert sorted(type(result).__name__ for result in results) == ["Http404"] * 3 + ["User"]


def test_an_admin_cannot_take_over_an_account_from_another_project(world):
    victim = World("other").analyst
    membership, secret = team.add_member(world.admin, world.project, username=victim.username, role="rater")
    assert secret == ""
    with pytest.raises(PermissionDenied):
        team.issue_password_link(world.admin, membership)


def test_the_last_admin_cannot_be_suspended(world):
    with pytest.raises(ValidationError, match="active admin"):
        team.set_member_status(world.admin, world.admin.memberships.get(), "suspended")
    assert world.admin.memberships.get().status == "active"


def test_a_token_is_stored_as_a_hash_and_can_be_revoked(world):
    client = world.api(world.rater)
    made = client.post("/api/me/tokens/", {"name": "script"}).json()
    assert made["key"] not in str(list(ApiToken.objects.values()))
    client.credentials(HTTP_AUTHORIZATION=f"Token {made['key']}")
    assert client.delete(f"/api/me/tokens/{made['id']}/").status_code == 204
    assert client.get("/api/me/").status_code == 401


def test_guidelines_render_no_markup_of_their_own():
    html = markdown("**Bold** <script>x</script> [a](javascript:x) ![b](https://example.org/b.png)")
    assert "<strong>Bold</strong>" in html
    assert not any(part in html for part in ("<script", 'href="javascript', "<img"))


def test_the_openapi_document_is_valid_and_made_without_warnings(capsys):
    validate_schema(SchemaGenerator().get_schema(public=True))
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("tag", "direction"),
    [*((tag, "rtl") for tag in ("arz", "prs", "dv", "ms-Arab", "pa-PK")), ("ar-Latn", "ltr"), ("qqq", "ltr")],
)
def test_a_locale_runs_in_the_direction_of_its_script(world, tag, direction):
    assert world.add_locale("EG", tag).direction == direction


def test_an_upgrade_turns_only_the_locales_that_ran_left_to_right_by_mistake(world):
    for tag in ("arz", "ur"):
        world.save(configuration.LOCALES, country="PK", language=tag, direction="ltr")
    import_module("annotation.migrations.0008_search_and_duplicates").turn_locales(apps, None)
    assert [at.language for at in world.project.locales.filter(direction="rtl")] == ["ar", "arz"]


def test_a_long_list_of_terms_has_pages_and_a_search(world):
    dances = world.project.axes.get(code="dance")
    Term.objects.bulk_create(Term(axis=dances, code=f"v{n}", label=f"Village {n}.") for n in range(150))
    admin, url = world.browser(world.admin), f"/p/{world.slug}/settings/terms/"

    first, second = (admin.get(url, {"page": page}).text for page in (1, 2))
    found = admin.get(url, {"q": "village 149"}).text

    assert all((f"Village {n}." in first) != (f"Village {n}." in second) for n in range(150))
    assert "Village 149." in found and "Village 14." not in found
    assert "Nothing matches" in admin.get(url, {"q": "%"}).text

    term = Term.objects.create(axis=dances, code="ecossaise", label="Écossaise de Māui")
    assert f'href="{term.pk}/?q=' in admin.get(url, {"q": "maui éco"}).text
    assert admin.post(f"{url}{term.pk}/?page=2", {"label": "Écossaise"}).url == f"{url}?page=2"


def test_an_open_tags_terms_are_read_only_when_asked_for(world, django_assert_num_queries):
    vocabulary = Vocabulary(world.project.pk)
    with django_assert_num_queries(1) as made:
        assert vocabulary.find("difficulty", "EASY").code == "easy"
        assert vocabulary.offered("question_type")
    assert not any(term.axis.open for term in Term.objects.raw(made[0]["sql"]))
    with django_assert_num_queries(1):
        assert vocabulary.find("dance", "No such dance") is None
