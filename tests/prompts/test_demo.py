import tomllib
from importlib.resources import files

import pytest

from annotation.models import Item
from nrityam.demo.project import PROMPTS, ensure_demo


@pytest.mark.either_database
def test_the_demos_prompts_are_clean_and_in_the_states_that_they_name(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    logins = ensure_demo(PROMPTS, empty=False, watch=lambda *progress: None)
    assert ensure_demo(PROMPTS, empty=False, watch=lambda *progress: None) == logins
    assert len({login["username"] for login in logins}) == 2 + 9 * 3
    written = tomllib.loads((files("nrityam.demo") / "content" / "prompts.toml").read_text("utf-8"))[
        "prompts"
    ]
    items = list(Item.objects.select_related("locale", "draft").order_by("pk"))
    assert [(item.locale.code, item.state) for item in items] == [
        (it["locale"], it["state"]) for it in written
    ]
    assert [item.draft.findings for item in items if item.revision and item.draft.findings] == []
    assert "human_translation" not in {value for item in items for value in item.draft.text.values()}
    approved = [item.locale for item in items if item.state == "approved"]
    assert {locale.country for locale in approved} == {"BD", "IN", "KR", "PK", "SG", "TW"}
    assert len({locale.language_name.split()[-1] for locale in approved}) == 8
