"""A file's text may hold carriage returns, which a browser never sends back as they are."""

import re
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.items.drafts import save_draft
from annotation.items.fixes import accept_fix
from annotation.items.records import draft_record, revision_record
from annotation.models import Item, State
from annotation.pages.editor_form import stored_values
from review.models import Gold, Verdict
from review.quality.gold import make_gold
from tests import needs
from tests.annotation.test_importing import imported, lines
from tests.world import question

ASKED = "Which are worn in Kathak?\r\n1. Bells\r2. Masks\r"
OPTIONS = ["Manjira", "Ghungroo\r\nalone", "Khartal", "Damaru"]


@pytest.fixture
def item(world):
    imported(world, lines(question(question_en=ASKED, options_en=OPTIONS, explanation_en="So\r\nit is.")))
    item = Item.objects.get()
    assert item.revision.renditions.get(language="en").question == ASKED
    return item


def as_sent(text):
    return re.sub(r"\r\n?|\n", "\r\n", text)


def untouched(page):
    return {field.html_name: as_sent(str(field.value())) for field in page.context["fix"]}


def decide(world, decision, **typed):
    client, url = world.browser(world.validator), f"/claims/{world.answered().pk}/"
    return client.post(url, {**untouched(client.get(url)), "decision": decision, **typed})


@pytest.mark.parametrize("decision", ["approve", "revise", "reject"])
def test_an_untouched_text_is_no_fix(world, item, decision):
    decide(world, decision, note="Seen.")
    assert list(Verdict.objects.values_list("decision", "fix")) == [(decision, {})]


def test_a_fix_changes_only_what_was_typed(world, item):
    decide(world, "revise", **{"fix-option_D_en": "Payal"})
    assert Verdict.objects.get().fix == {"options_en": [*OPTIONS[:3], "Payal"]}
    assert accept_fix(world.admin, item).revision.number == 2
    assert Item.objects.get().revision.renditions.get(language="en").question == ASKED


def test_gold_has_a_planted_defect_only_if_something_was_changed(world, item):
    client, url = world.browser(world.analyst), f"/items/{item}/gold/"
    fields = untouched(client.get(url))
    assert b"so that it has this defect" in client.post(url, fields | {"defect": "unclear-question"}).content
    client.post(url, fields)
    assert list(Gold.objects.values_list("defect", "planted")) == [("", {})]


def test_an_upgrade_retires_gold_whose_planted_defect_changes_nothing(world, item):
    make_gold(world.analyst, item, "wrong-key", {"answer_index": 0})
    Gold.objects.update(planted={"question_en": as_sent(ASKED).replace("\r", "")})
    make_gold(world.analyst, world.submitted(), "wrong-key", {"answer_index": 0})
    import_module("review.migrations.0007_corrections_and_unplanted_gold").retire_unplanted_gold(apps, None)
    assert list(Gold.objects.order_by("pk").values_list("retired", flat=True)) == [True, False]


def test_the_editor_s_line_ends_make_no_edit_and_no_revision(world, item):
    item = world.review("revise")
    fields = {name: as_sent(text) for name, text in stored_values(item).items()}
    reply = world.browser(world.admin).post(
        f"/p/dance/write/{item}/", fields | {"version": item.version}, HTTP_ACCEPT="application/json"
    )
    assert (reply.json()["saved"], reply.json()["version"]) == (True, item.version)
    for typed in ("Another?", as_sent(ASKED).replace("\r", "")):
        item = save_draft(world.admin, item, {"question_en": typed})
    assert draft_record(item) == revision_record(item, item.revision)


@pytest.mark.either_database
def test_every_published_question_with_a_carriage_return_can_be_approved(world):
    name = "agieval_gaokao_geography.jsonl"
    rows = [row for row in needs.data_file(f"public/{name}").read_bytes().splitlines() if rb"\r" in row]
    china = world.add_locale("CN", "zh")
    world.validator = world.person("chinese", ["validator"], china)
    imported(world, SimpleUploadedFile(name, b"\n".join(rows)), locale=china)
    waiting = Item.objects.filter(state=State.IN_REVIEW).count()
    for _ in range(waiting):
        decide(world, "approve")
    assert Item.objects.filter(state=State.APPROVED).count() == waiting >= 25
