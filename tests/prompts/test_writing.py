import re

import pytest

from annotation.items.records import draft_record, revision_record
from annotation.models import Item, Project
from annotation.models.base import new_public_id
from tests.world import World, prompt, question

TEXTS = ("prompt", "norm", "good_reply")
ONLY_ENGLISH = dict.fromkeys(TEXTS, "")


def autosave(client, url, **values):
    return client.post(url, values, headers={"Accept": "application/json"}).json()


def test_a_prompt_is_written_read_found_and_sent_over_the_api(world):
    api = world.api(world.annotator)
    made = api.post("/api/projects/manners/items/", prompt(norm="", norm_en=""), format="json").json()
    assert (made["kind"], made["category"], made["locale"]) == ("open_prompt", "gifts", "IN-hi")
    assert not {"question", "options", "answer", "answer_index", "dance", "ignored"} & made.keys()
    url = f"/api/items/{made['id']}/"
    blocked = api.post(f"{url}submit/")
    assert (blocked.status_code, blocked.json()["findings"][0]["field"]) == (400, "norm")
    assert api.patch(url, made | prompt(), format="json").json()["norm_en"] == prompt()["norm_en"]
    assert api.post(f"{url}submit/").json()["state"] == "in_review"
    item = Item.objects.get()
    assert revision_record(item, item.revision) == draft_record(item)
    assert item.revision.answer_index is None
    for query, count in (("q=leather", 1), ("q=भेंट", 1), ("category=gifts", 1), ("category=dining", 0)):
        assert api.get(f"/api/projects/manners/items/?{query}").json()["count"] == count, query


def test_the_other_kinds_fields_are_refused_and_not_dropped(world):
    dance = World()
    for there, body, field in ((world, question(), "options"), (dance, prompt(), "norm")):
        reply = there.api(there.annotator).post(f"/api/projects/{there.slug}/items/", body, format="json")
        assert reply.status_code == 400
        assert "no such field" in reply.json()[field][0]
    assert not Item.objects.exists()


def test_the_editor_saves_checks_and_finds_duplicates(world):
    first, client = world.submitted(), world.browser(world.annotator)
    url = f"/p/manners/write/{new_public_id()}/?source={first.source.public_id}"
    page = client.get(url).text
    assert {*re.findall(r'<textarea\s+id="(\w+)"', page)} == {*TEXTS, *(f"{name}_en" for name in TEXTS)}
    assert "answer_index" not in page
    reply = autosave(client, url, version=0, prompt_en=prompt(1)["prompt_en"])
    assert reply["saved"]
    assert "custom or law" in reply["slots"]["norm_en"]
    assert first.public_id in "".join(reply["slots"].values())


def test_editing_one_languages_norm_asks_for_a_look_at_the_other(world):
    item, client = world.draft(), world.browser(world.annotator)
    url = f"/p/manners/write/{item.public_id}/"
    slots = autosave(client, url, version=1, norm_en="Few households think leather a fit gift.")["slots"]
    assert 'data-code="needs-a-look"' in slots["norm"]
    assert "The norm at stake" in slots["norm"]
    assert "<ins>Few</ins>" in slots["norm"]


def test_a_translator_writes_all_three_texts_and_nothing_else_and_is_paid(world):
    item, api = world.submitted(**ONLY_ENGLISH), world.api(world.both)
    assert api.post("/api/projects/manners/translations/").json()["id"] == item.public_id
    url, hindi = f"/api/items/{item.public_id}/", {name: prompt(1)[name] for name in TEXTS}
    assert api.patch(url, {"norm_en": "Something else."}, format="json").status_code == 403
    api.patch(url, {"prompt": hindi["prompt"]}, format="json")
    errors = [f["field"] for f in api.post(f"{url}submit/").json()["findings"] if f["level"] == "error"]
    assert errors == ["norm", "good_reply"]
    assert api.patch(url, hindi, format="json").json()["origin"] == "human_translation"
    api.post(f"{url}submit/")
    assert world.review().state == "approved"
    ledger = world.api(world.admin).get("/api/projects/manners/ledger/").json()["results"]
    paid = {entry["activity"]: entry["amount"] for entry in ledger}
    assert paid == {"authoring": 20, "translation": 15, "validation": 10}


def test_a_country_has_several_languages_and_english_needs_no_translation(world):
    english, malay = (world.add_locale("SG", language) for language in ("en", "ms"))
    writer = world.person("singaporean", ["annotator"], english)
    assert world.approved(writer, english, **ONLY_ENGLISH).revision.renditions.get().language == "en"
    assert world.submitted(world.admin, malay, **ONLY_ENGLISH).state == "in_translation"
    progress = world.api(world.admin).get("/api/projects/manners/progress/").json()["locales"]
    approved = {row["locale"]: row["states"]["approved"] for row in progress}
    assert (approved["SG-en"], approved["SG-ms"]) == (1, 0)


@pytest.mark.parametrize("start, locales", [("customs", 9), ("open_prompt", 0)])
def test_a_project_starts_from_the_preset_or_from_nothing(world, start, locales):
    world.browser(world.admin).post("/projects/new/", {"name": "Ours", "preset": start})
    project = Project.objects.get(slug="ours")
    assert (project.kind, project.locales.count()) == ("open_prompt", locales)


def test_a_projects_kind_is_fixed(world):
    api = world.api(world.admin)
    assert "kind" in api.patch("/api/projects/manners/", {"kind": "multiple_choice"}, format="json").json()
    clash = {"name": "Ours", "slug": "ours", "preset": "customs", "kind": "multiple_choice"}
    assert api.post("/api/projects/", clash, format="json").status_code == 400
    assert list(Project.objects.values_list("kind", flat=True)) == ["open_prompt"]
