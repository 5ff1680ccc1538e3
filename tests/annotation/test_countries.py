import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from annotation.models import Locale, Project, Term
from annotation.projects import configuration
from tests.annotation.test_importing import lines, prepared
from tests.world import question


@pytest.mark.parametrize(
    ("country", "language", "meant"),
    [
        ("JP", "jp", "ja"),
        ("SG", "cn", "zh"),
        ("KR", "kr", "ko"),
        ("IN", "in", "hi"),
        ("GR", "zzq-Grek", "el"),
    ],
)
def test_a_wrong_language_code_is_refused_with_the_likely_one(world, country, language, meant):
    with pytest.raises(ValidationError, match=f"Did you mean {meant},") as refusal:
        world.add_locale(country, language)
    assert list(refusal.value.message_dict) == ["language"]


def test_small_languages_and_private_codes_are_accepted(world):
    for code in ("IN-bfq", "SE-se", "DE-de", "AF-prs", "NG-kr", "KR-kr-Latn", "PG-qaa"):
        assert world.add_locale(*code.split("-", 1)).code == code


def test_a_stored_locale_with_an_unknown_language_opens_changes_and_is_deleted(world):
    stored = Locale.objects.create(project=world.project, country="JP", language="jp")
    client, url = world.api(world.admin), f"/api/projects/{world.project.slug}/locales/{stored.pk}/"
    assert client.patch(url, {"text_target": 5}).json()["locale"] == "JP-jp"
    assert "<bdi>jp<" in world.browser(world.admin).get(reverse("locales", args=[world.project.slug])).text
    assert client.delete(url).status_code == 204


def test_a_deleted_country_takes_its_own_unused_terms_and_frees_an_upload(world):
    japan, dance = world.add_locale("JP", "ja"), world.project.axes.get(code="dance")
    for code in ("Noh", "Bon"):
        world.save(configuration.TERMS, axis=dance, code=code, label=code, locale=japan)
    world.draft(dance="Bon")
    batch = prepared(world, lines(question()), locale=japan)
    configuration.delete_row(world.admin, world.project, configuration.LOCALES, japan)
    batch.refresh_from_db()
    kept = Term.objects.filter(code__in=["Noh", "Bon"]).values_list("code", "locale")
    assert (list(kept), batch.locale) == ([("Bon", None)], None)


def test_a_country_in_use_stays_whole_and_the_page_says_why(world):
    world.draft()
    before = list(Term.objects.values())
    url = reverse("locales_row", args=[world.project.slug, world.india.pk])
    assert (
        "This country has items"
        in world.browser(world.admin).post(url, {"action": "delete"}, follow=True).text
    )
    assert list(Term.objects.values()) == before


@pytest.mark.parametrize(("name", "slug"), [("भारतीय भोजन", "bhartiy-bhojn"), ("Ψωμί 2027", "psomi-2027")])
def test_a_name_in_any_script_makes_its_own_short_name(world, name, slug):
    world.browser(world.admin).post(reverse("new_project"), {"name": name, "preset": "multiple_choice"})
    assert Project.objects.get(name=name).slug == slug
