import pytest

from annotation.core.errors import EditConflict
from annotation.items.autosave import Stamp, autosave
from annotation.items.drafts import save_draft
from annotation.items.sending import recall_item
from annotation.items.translation import take_translation
from annotation.models import Item, Term
from annotation.pages.editor_form import stored_values
from tests.world import PASSAGE, question, together

URL = "/p/dance/write/bcdfghjkmnpq/"


def form_data(**changes):
    record = question()
    data = {"version": 0, "answer_index": 1, "action": "send", "tag.dance": "Kathak"}
    data |= {"tag.question_type": "rule", "tag.difficulty": "easy"}
    for suffix in ("", "_en"):
        data[f"question{suffix}"] = record[f"question{suffix}"]
        data |= {f"options{suffix}.{at}": text for at, text in enumerate(record[f"options{suffix}"])}
    return data | changes


def post(world, user, item, **changes):
    """Save as the editor's script does, from a page that shows what is stored."""
    item = Item.objects.get(pk=item.pk)
    data = stored_values(item) | {"version": item.version, "action": "save"} | changes
    return world.browser(user).post(f"/p/dance/write/{item.public_id}/", data, HTTP_ACCEPT="application/json")


def origins():
    text = Item.objects.get().draft.text
    return text["origin"], text["origin_en"]


def test_a_tab_that_missed_a_reply_carries_on_and_a_late_request_is_ignored(world):
    item = world.draft()
    autosave(world.annotator, item, {"question_en": "One"}, Stamp(1, "tab", 1))
    autosave(world.annotator, item, {"question_en": "One two three"}, Stamp(1, "tab", 3))
    item = autosave(world.annotator, item, {"question_en": "One two"}, Stamp(1, "tab", 2))
    assert item.draft.text["question_en"] == "One two three"


def test_an_edit_from_elsewhere_ends_a_tab_s_run_of_saves(world):
    item = world.draft()
    autosave(world.annotator, item, {"question_en": "Mine"}, Stamp(1, "tab", 1))
    save_draft(world.admin, item, {"question_en": "The admin's"})
    with pytest.raises(EditConflict):
        autosave(world.annotator, item, {"question_en": "Mine again"}, Stamp(2, "tab", 2))


def test_half_typed_dances_do_not_become_terms(world):
    client = world.browser(world.annotator)
    client.post(URL, form_data(action="save", **{"tag.dance": "Kat"}))
    client.post(URL, form_data(version=1))
    assert [term.code for term in Term.objects.filter(axis__code="dance")] == ["Kathak"]


def test_without_javascript_a_refused_form_keeps_what_was_typed(world):
    too_long = "क" * 2001
    response = world.browser(world.annotator).post(URL, form_data(**{"options.2": too_long}))
    page = response.content.decode()
    assert (response.status_code, too_long in page, "too long" in page) == (400, True, True)


def test_the_editor_asks_for_required_tags_and_keeps_the_draft(world):
    response = world.browser(world.annotator).post(
        URL, form_data(**{"tag.difficulty": ""}), HTTP_ACCEPT="application/json"
    )
    assert "Choose one" in response.json()["slots"]["difficulty"]
    assert Item.objects.get().state == "draft"


def test_a_form_sent_twice_at_once_makes_one_item_and_one_revision(live_world):
    clients = [live_world.browser(live_world.annotator) for _ in range(4)]
    replies = together(*(lambda client=client: client.post(URL, form_data()) for client in clients))
    assert [reply.status_code for reply in replies] == [302] * 4
    item = Item.objects.get()
    assert (item.state, item.round, item.revisions.count()) == ("in_review", 1, 1)


@pytest.mark.parametrize("action", ["submit", "translate"])
def test_sending_from_a_list_asks_for_required_tags_too(world, action):
    untagged, tagged = (world.draft(question="", options=[], difficulty=level) for level in ("", "easy"))
    body = {"action": action, "item": [untagged.public_id, tagged.public_id]}
    page = world.browser(world.annotator).post("/p/dance/items/", body, follow=True).content.decode()
    assert f"{untagged.public_id}: Choose the tag “Difficulty”" in page
    assert [item.state for item in Item.objects.order_by("pk")] == ["draft", "in_translation"]


@pytest.mark.parametrize("next_person", ["both", "admin", "validator"])
def test_an_open_tab_saves_for_nobody_but_its_writer(world, next_person):
    user, writer, item = getattr(world, next_person), world.annotator.pseudonym, world.draft()
    assert world.browser(user).post(URL, form_data(writer=writer)).status_code == 401
    assert post(world, user, item, writer=writer, question_en="Changed?").status_code == 401
    assert Item.objects.get().version == item.version


def test_a_send_whose_reply_was_lost_can_be_repeated_but_not_with_other_text(world):
    item = world.draft(question="", options=[])
    hindi = {
        name: value for name, value in form_data().items() if name.split(".")[0] in ("question", "options")
    }
    assert [post(world, world.annotator, item, action="send").status_code for _ in range(2)] == [200, 200]
    take_translation(world.both, world.project.pk)
    assert [post(world, world.both, item, action="send", **hindi).status_code for _ in range(2)] == [200, 200]
    assert post(world, world.both, item, action="send", question="और?").status_code == 403
    assert (Item.objects.get().state, item.revisions.count()) == ("in_review", 2)


def test_the_language_written_first_is_recorded_from_one_save_and_can_be_corrected(world):
    world.browser(world.annotator).post(URL, form_data(action="save", original="hi"))
    assert origins() == ("original", "human_translation")
    post(world, world.annotator, Item.objects.get(), original="en")
    assert origins() == ("human_translation", "original")


def test_a_machine_translation_stays_one_through_the_editor(world):
    item = world.draft(origin="original", origin_en="machine_translation")
    post(world, world.annotator, item, question_en="Changed?")
    assert origins() == ("original", "machine_translation")
    post(world, world.annotator, item, original="en")
    assert origins() == ("machine_translation", "original")


def test_a_half_made_translation_can_be_removed_from_a_recalled_question(world):
    item = world.submitted(question="", options=[])
    save_draft(world.both, take_translation(world.both, world.project.pk), {"question": "कथक नर्तक"})
    recall_item(world.annotator, item)
    assert "Remove the text in Hindi" in post(world, world.annotator, item).json()["slots"]["unfinished"]
    assert not post(world, world.annotator, item, action="remove").json()["slots"]["unfinished"].strip()
    post(world, world.annotator, item, action="send")
    assert (Item.objects.get().state, origins()) == ("in_translation", (None, "original"))


def test_a_source_added_from_a_draft_is_attached_and_leads_back_to_it(world):
    item, content = world.draft(), {"locale": world.india.pk, "kind": "wikipedia", "passage": PASSAGE}
    form = post(world, world.annotator, item, action="add_source").json()["go_to"]
    assert "/sources/" in world.browser(world.both).post(form, {**content, "passage": "Another"}).url
    assert Item.objects.get().source is None
    assert world.browser(world.annotator).post(form, content).url == f"/p/dance/write/{item.public_id}/"
    assert Item.objects.get().source.passage == PASSAGE
