import pytest

from annotation.core.language_tags import base_language, normal_tag
from annotation.models import Locale
from annotation.projects.locales import locale_with_code


@pytest.mark.parametrize(
    ("written", "tag", "base"),
    [
        ("hi", "hi", "hi"),
        ("PT_BR", "pt-BR", "pt"),
        ("zh-Hant-TW", "zh-Hant-TW", "zh"),
        ("Hindi", "", "hindi"),
    ],
)
def test_a_tag_is_read_in_any_case_and_with_underscores(written, tag, base):
    assert (normal_tag(written), base_language(written)) == (tag, base)


def test_a_code_finds_its_locale_and_an_exact_match_wins():
    locales = [Locale(country="BR", language=tag) for tag in ("pt", "pt-br", "pt-BR")]
    found = [locale_with_code(locales, code) for code in ("br_PT", "BR-pt-BR", "BR", "pt-BR", "")]
    assert [locale and locale.code for locale in found] == ["BR-pt", "BR-pt-BR", None, None, None]


def test_every_door_of_the_api_reads_a_code_alike(world):
    client, api = world.api(world.admin), f"/api/projects/{world.project.slug}"
    code = world.project.locales.first().code
    for path in ("progress/balance", "sources"):
        exact, loose = (
            client.get(f"{api}/{path}/?locale={c}") for c in (code, code.lower().replace("-", "_"))
        )
        assert (exact.status_code, exact.json()) == (200, loose.json())
    assert client.get(f"{api}/sources/?locale=XX-xx").json()["results"] == []
