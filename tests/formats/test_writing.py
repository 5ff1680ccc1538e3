import pytest
from django.core.exceptions import ValidationError

from annotation.core.answer_formats import FORMATS, KEY_FIELDS
from annotation.core.errors import Blocked
from annotation.items.drafts import save_draft
from annotation.items.records import draft_record, revision_record
from annotation.items.sending import recall_item, submit_item
from annotation.models import Item
from annotation.projects import configuration
from exports.current_items import current_records
from tests.world import WRITTEN, short_answer

API = "/api/projects/dance"


@pytest.mark.parametrize("code", FORMATS)
def test_each_format_is_written_and_sent_through_the_api(world, code):
    assert (
        world.api(world.admin).patch(f"{API}/", {"formats": list(FORMATS)}, format="json").status_code == 200
    )
    author, written = world.api(world.annotator), WRITTEN[code]()
    made = author.post(f"{API}/items/", written, format="json").json()
    assert {name: made[name] for name in written} == written and made["findings"] == []
    address = f"/api/items/{made['id']}/"
    assert author.patch(address, made, format="json").json() == made
    assert author.post(f"{address}submit/").json()["state"] == "in_review"

    item = Item.objects.get()
    assert revision_record(item, item.revision) == draft_record(item) == next(current_records(Item.objects))
    assert world.api(world.validator).get(address).status_code == 404
    assert "ankle bells" not in item.draft.search and "audible" not in item.draft.search


def test_a_format_must_be_allowed_and_stays_once_sent(world):
    refused = world.api(world.annotator).post(f"{API}/items/", short_answer(), format="json")
    assert refused.status_code == 400 and "does not take" in refused.text
    world.configure(formats=["choice", "short_answer"])
    item = save_draft(world.annotator, world.draft(), short_answer())
    record = draft_record(item).as_dict()
    assert [name for name in (*KEY_FIELDS, "options") if record.get(name)] == ["accepted", "accepted_en"]
    with pytest.raises(ValidationError, match="no such field"):
        save_draft(world.annotator, item, {"options": ["a", "b"]})
    world.configure(formats=["choice"])
    recall_item(world.annotator, submit_item(world.annotator, item))
    with pytest.raises(ValidationError, match="format stays"):
        save_draft(world.annotator, item, {"format": "choice"})


def test_true_and_false_are_supplied_and_an_admin_adds_a_language(world):
    with pytest.raises(ValidationError, match="true first"):
        world.draft(format="true_false", options_en=["False", "True"])
    tamil = world.add_locale("IN", "ta")
    item = world.draft(world.admin, tamil, format="true_false")
    with pytest.raises(Blocked):
        submit_item(world.admin, item)
    words = {"true_word": "சரி", "false_word": "தவறு"}
    configuration.save_row(world.admin, world.project, configuration.LOCALES, words, tamil)
    item = submit_item(world.admin, item)
    assert [side.wording.options for side in revision_record(item, item.revision).sides()] == [
        ["சரி", "தவறு"],
        ["True", "False"],
    ]


def test_the_range_of_options_only_grows_once_questions_are_sent(world):
    world.submitted()
    world.configure(option_count=5, fewest_options=3)
    world.submitted(options=["एक", "दो", "तीन"], options_en=["One", "Two", "Three"])
    for wrong in (
        {"fewest_options": 4},
        {"fewest_options": 6},
        {"formats": []},
        {"format_targets": {"choice": 90}},
    ):
        with pytest.raises(ValidationError):
            world.configure(**wrong)
